// The `audit` table, to which rows are only ever added.
import type { AuditRow } from '../../../../shared/schema/chain.ts';
import { appendAuditRow } from '../../../../shared/schema/chain.ts';
import type { Gateway } from '../context.ts';
import { keyFor } from '../store/keys.ts';
import { sqlOf } from '../store/sql.ts';

export function appendToAudit(gw: Gateway, row: Omit<AuditRow, 'id' | 'at' | 'hash'>) {
  appendAuditRow(sqlOf(gw), keyFor(gw, 'audit'), row);
}
