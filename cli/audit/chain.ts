// Verifies the audit chain in one pass, holding one row in memory at a time.
import type { Database } from 'better-sqlite3';
import { type AuditRow, chainHash, lastAuditRow } from '../../shared/schema/chain.ts';
import { createSql, type Sql } from '../../shared/schema/sql.ts';

const ROWS_PER_PROGRESS_REPORT = 50_000;

/** The id and hash of the audit log's last row. A user who saves them can later detect a truncated or rewritten log. */
export type ChainHead = Pick<AuditRow, 'id' | 'hash'>;

export interface ChainFault {
  kind: 'changed' | 'removed' | 'inserted' | 'unsigned' | 'cut' | 'rewritten';
  row: number;
}

export interface ChainVerdict {
  /** How many rows have a valid signature. */
  verified: number;
  /** Ranges of rows that were signed with an earlier key that was not supplied, and so could not be verified. */
  unchecked: { from: number; to: number }[];
  fault?: ChainFault;
}

type AuditRowTuple = [number, number, string, string, string | null, string | null, string, string];

/** Reads rows as arrays, which better-sqlite3 builds twice as fast as objects. */
function* readAuditRows(database: Database): Generator<AuditRow> {
  const query = database.prepare<[], AuditRowTuple>(
    'SELECT id, at, event, actor, session, run, detail, hash FROM audit ORDER BY id',
  );
  for (const [id, at, event, actor, session, run, detail, hash] of query.raw().iterate())
    yield { id, at, event, actor, session, run, detail, hash };
}

export const auditRowById = (db: Sql, id: number) => db.from('audit').get`WHERE id = ${id}`;

/** Finds which of `keys` signed the row. A signature also covers the previous row's hash. */
export const findSigningKey = (keys: Buffer[], previousHash: string, row: AuditRow) =>
  keys.find((key) => chainHash(key, previousHash, row) === row.hash);

/**
 * Each `key.changed` row starts a segment of the log that is signed with another key. Anyone who can write the database
 * can forge such a row, or make the gateway write one, so the rules are strict:
 * - If a key signed one row of a segment, it must have signed all of them.
 * - A segment that none of `keys` signed is reported as unchecked.
 * - The last segment must be signed with the current key, which is the first of `keys`.
 */
export function verifyChain(
  database: Database,
  keys: Buffer[],
  { head, report }: { head?: ChainHead; report?: (fraction: number) => void } = {},
): ChainVerdict {
  const db = createSql(database);
  const lastAuditRowId = lastAuditRow(db)?.id ?? 0;
  const verdict: ChainVerdict = { verified: 0, unchecked: [] };
  const verdictWithFault = (kind: ChainFault['kind'], row: number) => ({ ...verdict, fault: { kind, row } });
  let previousRow: ChainHead = { id: 0, hash: '' };
  let keySegment: { from: number; keys?: Buffer[] } = { from: 1 };

  /**
   * Decides whether a row with a bad signature was inserted or edited. Inserting a row 5 moves the original row 5 to id
   * 6. So if row 6 has a valid signature when it is given id 5, row 5 was inserted.
   */
  function diagnoseBadSignature(id: number) {
    const nextRow = auditRowById(db, id + 1);
    const wasNextRowRenumbered =
      nextRow && findSigningKey(keys, auditRowById(db, id - 1)?.hash ?? '', { ...nextRow, id });
    return verdictWithFault(wasNextRowRenumbered ? 'inserted' : 'changed', id);
  }

  for (const row of readAuditRows(database)) {
    if (row.id < 1) return verdictWithFault('inserted', row.id);
    if (row.id > previousRow.id + 1) return verdictWithFault('removed', previousRow.id + 1);
    if (row.event === 'key.changed' && row.id > 1) {
      if (!keySegment.keys) verdict.unchecked.push({ from: keySegment.from, to: previousRow.id });
      keySegment = { from: row.id };
    }
    const signingKey = findSigningKey(keySegment.keys ?? keys, previousRow.hash, row);
    if (keySegment.keys && !signingKey) return diagnoseBadSignature(row.id);
    if (!keySegment.keys && signingKey && row.id > keySegment.from) return diagnoseBadSignature(keySegment.from);
    if (row.id === head?.id && row.hash !== head.hash) return verdictWithFault('rewritten', row.id);
    if (signingKey) {
      keySegment.keys ??= [signingKey];
      verdict.verified++;
    }
    if (row.id % ROWS_PER_PROGRESS_REPORT === 0) report?.(row.id / lastAuditRowId);
    previousRow = row;
  }
  if (previousRow.id && keySegment.keys?.[0] !== keys[0]) return verdictWithFault('unsigned', keySegment.from);
  return head && head.id > previousRow.id ? verdictWithFault('cut', previousRow.id + 1) : verdict;
}
