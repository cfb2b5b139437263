// Named values that belong to no table of their own.
import { voidPending } from '../../../../shared/schema/void.ts';
import type { Gateway } from '../context.ts';
import { sqlOf } from './sql.ts';

export const readSetting = (gw: Gateway, name: string) => sqlOf(gw).from('settings').get`WHERE name = ${name}`?.value;

export function writeSetting(gw: Gateway, name: string, value: string) {
  sqlOf(gw).insert('settings', { name, value }, 'REPLACE');
}

/** When a backup was last restored, or 0. What was sent or fell due before then may have run, with no record here. */
export const restoredAt = (gw: Gateway) => Number(readSetting(gw, 'restoredAt') ?? 0);

/** Cancels all that was under way, by the same rules as a restore. */
export const voidPendingWork = (gw: Gateway) => voidPending(sqlOf(gw));
