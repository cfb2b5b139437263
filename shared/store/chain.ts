import { createHmac } from 'node:crypto';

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

/** Binds a row to the hash of the one before it, which for the first row is empty. */
export const chainHash = (key: Buffer, previous: string, row: Omit<AuditRow, 'hash'>) =>
  createHmac('sha256', key)
    .update(JSON.stringify([previous, row.id, row.at, row.event, row.actor, row.session, row.run, row.detail]))
    .digest('hex');
