// Verifies the audit chain in one pass, holding one row in memory at a time.
import type { Database } from 'better-sqlite3';
import { type AuditRow, chainHash, lastAuditRow } from '../../shared/schema/chain.ts';
import { createSql, type Sql } from '../../shared/schema/sql.ts';

const ROWS_PER_PROGRESS_REPORT = 50_000;

/** The log's last row at some moment. Kept elsewhere, it reveals a log that was later cut short or rewritten. */
export type Head = Pick<AuditRow, 'id' | 'hash'>;

export interface Fault {
  kind: 'changed' | 'removed' | 'inserted' | 'unsigned' | 'cut' | 'rewritten';
  row: number;
}

export interface Verdict {
  /** How many rows have a valid signature. */
  verified: number;
  /** Ranges of rows, each followed by a change of key, that none of the given keys signed. They may have been altered. */
  unchecked: { from: number; to: number }[];
  fault?: Fault;
}

type Columns = [number, number, string, string, string | null, string | null, string, string];

/** Reads rows as arrays, which better-sqlite3 builds twice as fast as objects. */
function* rowsOf(database: Database): Generator<AuditRow> {
  const query = database.prepare<[], Columns>(
    'SELECT id, at, event, actor, session, run, detail, hash FROM audit ORDER BY id',
  );
  for (const [id, at, event, actor, session, run, detail, hash] of query.raw().iterate())
    yield { id, at, event, actor, session, run, detail, hash };
}

export const rowAt = (db: Sql, id: number) => db.from('audit').get`WHERE id = ${id}`;

/** The key that signed the row, given the previous row's hash. */
export const signerOf = (keys: Buffer[], previous: string, row: AuditRow) =>
  keys.find((key) => chainHash(key, previous, row) === row.hash);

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
  { head, report }: { head?: Head; report?: (fraction: number) => void } = {},
): Verdict {
  const db = createSql(database);
  const total = lastAuditRow(db)?.id ?? 0;
  const verdict: Verdict = { verified: 0, unchecked: [] };
  const withFault = (kind: Fault['kind'], row: number) => ({ ...verdict, fault: { kind, row } });
  let previous: Head = { id: 0, hash: '' };
  let segment: { from: number; keys?: Buffer[] } = { from: 1 };

  /**
   * The verdict for a row with a bad signature: it was either inserted or changed. An inserted row pushes the original
   * to the next id, so the next row's signature is valid once that row is given this id.
   */
  function badSignatureAt(id: number) {
    const next = rowAt(db, id + 1);
    const isShifted = next && signerOf(keys, rowAt(db, id - 1)?.hash ?? '', { ...next, id });
    return withFault(isShifted ? 'inserted' : 'changed', id);
  }

  for (const row of rowsOf(database)) {
    if (row.id < 1) return withFault('inserted', row.id);
    if (row.id > previous.id + 1) return withFault('removed', previous.id + 1);
    if (row.event === 'key.changed' && row.id > 1) {
      if (!segment.keys) verdict.unchecked.push({ from: segment.from, to: previous.id });
      segment = { from: row.id };
    }
    const signer = signerOf(segment.keys ?? keys, previous.hash, row);
    if (segment.keys && !signer) return badSignatureAt(row.id);
    if (!segment.keys && signer && row.id > segment.from) return badSignatureAt(segment.from);
    if (row.id === head?.id && row.hash !== head.hash) return withFault('rewritten', row.id);
    if (signer) {
      segment.keys ??= [signer];
      verdict.verified++;
    }
    if (row.id % ROWS_PER_PROGRESS_REPORT === 0) report?.(row.id / total);
    previous = row;
  }
  if (previous.id && segment.keys?.[0] !== keys[0]) return withFault('unsigned', segment.from);
  return head && head.id > previous.id ? withFault('cut', previous.id + 1) : verdict;
}
