import Database from 'better-sqlite3';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { verifyChain } from '../../cli/audit/chain.ts';
import { appendAuditRow, lastAuditRow } from '../../shared/schema/chain.ts';
import { migrate } from '../../shared/schema/migrate.ts';
import { createSql } from '../../shared/schema/sql.ts';

const [OLD, KEY, FORGER] = ['old', 'key', 'forger'].map((word) => Buffer.from(word));
const SEED = { seed: 6, numRuns: 60 };

/** A log with ten rows for each key. Every key after the first starts with a `key.changed` row. */
function logOf(...keys) {
  const database = new Database(':memory:');
  migrate(database);
  database.exec('DROP TRIGGER audit_no_update; DROP TRIGGER audit_no_delete; DROP TRIGGER audit_no_replace');
  const db = createSql(database);
  const append = (key, event = 'run.started') =>
    appendAuditRow(db, key, {
      event,
      actor: 'caraka',
      session: null,
      run: 'r',
      detail: `{"n":${lastAuditRow(db)?.id ?? 0}}`,
    });
  for (const [stretch, key] of keys.entries())
    for (let row = 0; row < 10; row++) append(key, stretch && !row ? 'key.changed' : undefined);
  return Object.assign(database, { append, head: lastAuditRow(db) });
}
const faultOf = (log, keys = [KEY], head = undefined) => verifyChain(log, keys, { head }).fault;

it('names the row in which any column was changed', () => {
  const change = fc.constantFrom(
    'at = at + 1',
    "event = 'key.changed'",
    "actor = 'x'",
    "session = ''",
    'run = NULL',
    "detail = '{}'",
    'hash = upper(hash)',
  );
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 9 }), change, (row, set) => {
      const log = logOf(KEY).exec(`UPDATE audit SET ${set} WHERE id = ${row}`);
      expect(faultOf(log)).toEqual({ kind: 'changed', row });
    }),
    SEED,
  );
});

it.each([1, 2, 5, 9])('names row %i when it is removed or inserted', (row) => {
  const shift = (by) => `UPDATE audit SET id = -id WHERE id >= ${row}; UPDATE audit SET id = ${by} - id WHERE id < 0;`;
  const removal = `DELETE FROM audit WHERE id = ${row};`;
  expect(faultOf(logOf(KEY).exec(removal))).toEqual({ kind: 'removed', row });
  expect(faultOf(logOf(KEY).exec(removal + shift(-1)))?.row).toBe(row);
  const inserted = logOf(KEY).exec(`${shift(1)} INSERT INTO audit VALUES (${row}, 1, 'x', 'x', NULL, NULL, '{}', 'x')`);
  expect(faultOf(inserted)?.row).toBe(row);
  if (row > 1) expect(faultOf(inserted).kind).toBe('inserted');
});

it('finds a cut tail against a head, even once the log has grown again', () => {
  const log = logOf(KEY);
  expect(verifyChain(log, [KEY], log)).toEqual({ verified: 10, unchecked: [] });
  log.exec('DELETE FROM audit WHERE id > 8');
  expect(faultOf(log)).toBeUndefined();
  expect(faultOf(log, [KEY], log.head)).toEqual({ kind: 'cut', row: 9 });
  for (let row = 0; row < 3; row++) log.append(KEY, 'gateway.started');
  expect(faultOf(log, [KEY], log.head)).toEqual({ kind: 'rewritten', row: 10 });
});

it('vouches for rows before a change of key only with the old key', () => {
  const log = logOf(OLD, KEY);
  expect(verifyChain(log, [KEY])).toEqual({ verified: 10, unchecked: [{ from: 1, to: 10 }] });
  expect(verifyChain(log, [KEY, OLD])).toEqual({ verified: 20, unchecked: [] });
  log.exec("UPDATE audit SET actor = 'x' WHERE id = 4");
  expect(faultOf(log, [KEY, OLD])).toEqual({ kind: 'changed', row: 4 });
});

it('lets no key.changed row excuse tampering', () => {
  expect(faultOf(logOf(KEY, FORGER))).toEqual({ kind: 'unsigned', row: 11 });
  // Anyone who corrupts the stored key fingerprint makes the gateway write a genuine `key.changed` row.
  expect(faultOf(logOf(KEY, KEY).exec("UPDATE audit SET actor = 'x' WHERE id <= 9"))).toEqual({
    kind: 'changed',
    row: 1,
  });
  expect(verifyChain(logOf(KEY, FORGER, KEY), [KEY])).toEqual({ verified: 20, unchecked: [{ from: 11, to: 20 }] });
  // An old key may have leaked, so its signature does not count on rows after the change of key.
  expect(faultOf(logOf(OLD, KEY, OLD), [KEY, OLD])).toEqual({ kind: 'unsigned', row: 21 });
});
