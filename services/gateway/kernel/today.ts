import { dayAt } from '../../../shared/base/days.ts';
import type { Gateway } from './context.ts';

/** Today's date in the configured time zone, such as 2027-01-31. */
export const today = (gw: Gateway) => dayAt(Date.now(), gw.config.timeZone);
