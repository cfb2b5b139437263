import { createHmac } from 'node:crypto';
import { sha256 } from '../base/ids.ts';
import type { Sql } from './sql.ts';

export interface AuditRow {
  id: number;
  at: number;
  event: string;
  actor: string;
  session: string | null;
  run: string | null;
  /** JSON. */
  detail: string;
  hash: string;
}

/** A row that was tampered with must still show. */
export function detailOf({ detail }: Pick<AuditRow, 'detail'>): Record<string, unknown> {
  try {
    return { ...JSON.parse(detail) };
  } catch {
    return { unreadable: detail };
  }
}

/** Binds a row to the hash of the one before it, which for the first row is empty. */
export const chainHash = (key: Buffer, previous: string, row: Omit<AuditRow, 'hash'>) =>
  createHmac('sha256', key)
    .update(JSON.stringify([previous, row.id, row.at, row.event, row.actor, row.session, row.run, row.detail]))
    .digest('hex');

export const lastAuditRow = (db: Sql) =>
  db.get<Pick<AuditRow, 'id' | 'hash'>>`SELECT id, hash FROM audit ORDER BY id DESC LIMIT 1`;

export function appendAuditRow(db: Sql, key: Buffer, entry: Omit<AuditRow, 'id' | 'at' | 'hash'>) {
  const last = lastAuditRow(db);
  const row = { ...entry, id: (last?.id ?? 0) + 1, at: Date.now() };
  db.run`INSERT INTO audit VALUES (${row.id}, ${row.at}, ${row.event}, ${row.actor}, ${row.session}, ${row.run},
    ${row.detail}, ${chainHash(key, last?.hash ?? '', row)})`;
}

/** What a `choice.offered` row keeps of a card, given the `shown` and `options` of its row in `choices`. */
export const cardHash = (shown: string, options: string) => sha256(`${options}\n${shown}`);
