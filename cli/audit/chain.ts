// Walks the audit chain once, in flat memory.
import type { Database } from 'better-sqlite3';
import { type AuditRow, chainHash, lastAuditRow } from '../../shared/schema/chain.ts';
import { createSql } from '../../shared/schema/sql.ts';

const REPORT_EVERY = 50_000;

export type Head = Pick<AuditRow, 'id' | 'hash'>;

export interface Fault {
  kind: 'changed' | 'removed' | 'inserted' | 'unsigned' | 'cut' | 'rewritten';
  row: number;
}

export interface Verdict {
  /** How many were found to be as Caraka wrote them. */
  verified: number;
  /** Stretches that end at a change of key and that no given key signed. They prove nothing either way. */
  unchecked: { from: number; to: number }[];
  fault?: Fault;
}

type Columns = [number, number, string, string, string | null, string | null, string, string];

/** Arrays cost SQLite's binding half as much as objects. */
function* rowsOf(database: Database): Generator<AuditRow> {
  const query = database.prepare<[], Columns>(
    'SELECT id, at, event, actor, session, run, detail, hash FROM audit ORDER BY id',
  );
  for (const [id, at, event, actor, session, run, detail, hash] of query.raw().iterate())
    yield { id, at, event, actor, session, run, detail, hash };
}

export const rowAt = (database: Database, id: number) =>
  database.prepare<[number], AuditRow>('SELECT * FROM audit WHERE id = ?').get(id);

export const signerOf = (keys: Buffer[], previous: string, row: AuditRow) =>
  keys.find((key) => chainHash(key, previous, row) === row.hash);

/**
 * A `key.changed` row opens a stretch with a key of its own, and excuses nothing. Anyone who can write the database
 * can forge one, or have the gateway write a true one. So once one row of a stretch holds under a key, all of them
 * must; a stretch in which none does is never counted as verified; and the last must hold under the
 * present key, which is the first of `keys`.
 */
export function verifyChain(
  database: Database,
  keys: Buffer[],
  { head, report }: { head?: Head; report?: (share: number) => void } = {},
): Verdict {
  const total = lastAuditRow(createSql(database))?.id ?? 0;
  const verdict: Verdict = { verified: 0, unchecked: [] };
  const broken = (kind: Fault['kind'], row: number) => ({ ...verdict, fault: { kind, row } });
  let previous: Head = { id: 0, hash: '' };
  let stretch: { from: number; keys?: Buffer[] } = { from: 1 };

  /** An inserted row has pushed the true one along by one. */
  function misfit(id: number) {
    const next = rowAt(database, id + 1);
    const pushed = next && signerOf(keys, rowAt(database, id - 1)?.hash ?? '', { ...next, id });
    return broken(pushed ? 'inserted' : 'changed', id);
  }

  for (const row of rowsOf(database)) {
    if (row.id < 1) return broken('inserted', row.id);
    if (row.id > previous.id + 1) return broken('removed', previous.id + 1);
    if (row.event === 'key.changed' && row.id > 1) {
      if (!stretch.keys) verdict.unchecked.push({ from: stretch.from, to: previous.id });
      stretch = { from: row.id };
    }
    const signer = signerOf(stretch.keys ?? keys, previous.hash, row);
    if (stretch.keys && !signer) return misfit(row.id);
    if (!stretch.keys && signer && row.id > stretch.from) return misfit(stretch.from);
    if (row.id === head?.id && row.hash !== head.hash) return broken('rewritten', row.id);
    if (signer) {
      stretch.keys ??= [signer];
      verdict.verified++;
    }
    if (row.id % REPORT_EVERY === 0) report?.(row.id / total);
    previous = row;
  }
  if (previous.id && stretch.keys?.[0] !== keys[0]) return broken('unsigned', stretch.from);
  return head && head.id > previous.id ? broken('cut', previous.id + 1) : verdict;
}
