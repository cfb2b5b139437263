import Database from 'better-sqlite3';
import { expect, it } from 'vitest';
import { AUDIT_KIND_SQL, isErrorOrRefusal } from '../../../shared/schema/audit-kinds.ts';
import { AUDIT_EVENTS } from '../../../shared/schema/events.ts';
import { migrate } from '../../../shared/schema/migrate.ts';

const database = new Database(':memory:');
migrate(database);

it('gives the terminal and the dashboard the same errors and refusals', () => {
  const events = Object.keys(AUDIT_EVENTS);
  const kindOf = database.prepare(`SELECT ${AUDIT_KIND_SQL} FROM (SELECT ? AS event, '{}' AS detail)`).pluck();
  const troubles = events.filter(isErrorOrRefusal);
  expect(events.filter((event) => kindOf.get(event) === 'trouble')).toEqual(troubles);
  expect(troubles).toEqual(
    expect.arrayContaining(['error', 'message.bounced', 'request.rejected', 'frame.dropped', 'code.wrong']),
  );
  expect(troubles).not.toContain('request.allowed');
});

it('finds the rows of a kind through an index', () => {
  const [{ detail }] = database
    .prepare(`EXPLAIN QUERY PLAN SELECT id FROM audit WHERE ${AUDIT_KIND_SQL} = ?`)
    .all('grantChange');
  expect(detail).toContain('INDEX audit_kind');
});
