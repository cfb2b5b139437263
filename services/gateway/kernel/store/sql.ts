// Gives access to the database. Only files named store.ts import this, and each is the only writer of its tables.

import type { Gateway } from '../context.ts';
import { INTERNALS } from '../internals.ts';

export const sqlOf = (gw: Gateway) => gw[INTERNALS].sql;
