// The `settings` table, which holds single named values.
import { cancelPendingWork } from '../../../../shared/schema/void.ts';
import type { Gateway } from '../context.ts';
import { sqlOf } from './sql.ts';

export const readSetting = (gw: Gateway, name: string) => sqlOf(gw).from('settings').get`WHERE name = ${name}`?.value;

export function writeSetting(gw: Gateway, name: string, value: string) {
  sqlOf(gw).insert('settings', { name, value }, 'REPLACE');
}

/**
 * Returns when a backup was last restored, or 0 if never. The restored database has no record of tasks that ran between
 * the backup and that time.
 */
export const restoredAt = (gw: Gateway) => Number(readSetting(gw, 'restoredAt') ?? 0);

/** Cancels all pending runs, cards and orders, as restoring a backup does. */
export const voidPendingWork = (gw: Gateway) => cancelPendingWork(sqlOf(gw));
