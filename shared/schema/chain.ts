// The audit log's hash chain. Each row has an HMAC of its own columns and of the previous row's HMAC.
import { createHmac } from 'node:crypto';
import { sha256 } from '../base/ids.ts';
import type { Row } from './rows.ts';
import type { Sql } from './sql.ts';

export type AuditRow = Row<'audit'>;

/** Parses the row's JSON details. Invalid JSON is returned as text, so that a tampered row can still be shown. */
export function detailOf({ detail }: Pick<AuditRow, 'detail'>): Record<string, unknown> {
  try {
    return { ...JSON.parse(detail) };
  } catch {
    return { unreadable: detail };
  }
}

/** Computes an audit row's HMAC. `previousHash` is an empty string for the first row. */
export const chainHash = (key: Buffer, previousHash: string, row: Omit<AuditRow, 'hash'>) =>
  createHmac('sha256', key)
    .update(JSON.stringify([previousHash, row.id, row.at, row.event, row.actor, row.session, row.run, row.detail]))
    .digest('hex');

export const lastAuditRow = (db: Sql) => db.from('audit', ['id', 'hash']).get`ORDER BY id DESC LIMIT 1`;

export function appendAuditRow(db: Sql, key: Buffer, entry: Omit<AuditRow, 'id' | 'at' | 'hash'>) {
  const lastRow = lastAuditRow(db);
  const row = { ...entry, id: (lastRow?.id ?? 0) + 1, at: Date.now() };
  db.insert('audit', { ...row, hash: chainHash(key, lastRow?.hash ?? '', row) });
}

/**
 * Hashes a card's text and options, as stored in `choices`. The card's `choice.offered` audit row records this hash.
 */
export const cardHash = (shown: string, options: string) => sha256(`${options}\n${shown}`);
