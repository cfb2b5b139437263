// Reads and writes the `usageLimits` table, which has a row for each agent whose tasks wait for its limit to reset.
import type { NewRow, Row } from '../../../../shared/schema/rows.ts';
import type { Gateway } from '../../kernel/context.ts';
import { sqlOf } from '../../kernel/store/sql.ts';

export type LimitRow = Row<'usageLimits'>;

export const findLimit = (gw: Gateway, agent: string) => sqlOf(gw).from('usageLimits').get`WHERE agent = ${agent}`;

export const allLimits = (gw: Gateway) => sqlOf(gw).from('usageLimits').all`ORDER BY agent`;

export function insertLimit(gw: Gateway, limit: NewRow<'usageLimits'>) {
  sqlOf(gw).insert('usageLimits', limit);
}

export function setContinuesAt(gw: Gateway, agent: string, continuesAt: number) {
  sqlOf(gw).update('usageLimits', { agent }, { continuesAt });
}

export function deleteLimit(gw: Gateway, agent: string) {
  sqlOf(gw).run`DELETE FROM usageLimits WHERE agent = ${agent}`;
}
