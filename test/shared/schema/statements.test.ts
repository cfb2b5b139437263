import Database from 'better-sqlite3';
import { expect, it } from 'vitest';
import { CREATE_FILES_TABLE } from '../../../cli/backup/archive.ts';
import { migrate } from '../../../shared/schema/migrate.ts';
import { createViews } from '../../../shared/schema/views.ts';
import { SOURCES } from '../../support/sources.ts';

/** A template after one of `createSql`'s methods. `insert` and `update` take no SQL, so the type checker covers them. */
const TEMPLATE = /(?:\.from\(\s*'(\w+)'[^)]*\)\s*)?\.(?:run|exists|count|texts|get|all)`([^`]*)`/g;
/** A fixed statement that is given straight to better-sqlite3. */
const PREPARED = /\.prepare(?:<[^(]*>)?\(\s*(['"`])((?:(?!\1)[^$])*)\1/g;

const statements = SOURCES.flatMap(({ path, text }) => [
  ...[...text.matchAll(TEMPLATE)].map(([, table, template]) => ({
    path,
    sql: (table ? `SELECT ${table}.* FROM ${table} ` : '') + template.replace(/\$\{[^}]*\}/g, '?'),
  })),
  ...[...text.matchAll(PREPARED)].map(([, , sql]) => ({ path, sql })),
]);

it('prepares every statement against the schema', () => {
  const database = new Database(':memory:');
  migrate(database);
  createViews(database);
  database.exec(CREATE_FILES_TABLE);
  const failures = statements.flatMap(({ path, sql }) => {
    try {
      database.prepare(sql);
      return [];
    } catch (error) {
      return `${path}: ${error.message} in ${sql}`;
    }
  });
  expect(failures).toEqual([]);
  expect(statements.length).toBeGreaterThan(100);
  for (const folder of ['services/gateway', 'services/dashboard', 'cli/audit', 'cli/backup'])
    expect(
      statements.some(({ path }) => path.startsWith(folder)),
      folder,
    ).toBe(true);
});

it('names the columns of every insert', () => {
  expect(statements.filter(({ sql }) => /INTO \w+ (VALUES|SELECT)/.test(sql))).toEqual([]);
});

it('has one file in the gateway write each table', () => {
  const WRITE = /\.(?:insert|update)\(\s*'(\w+)'|(?:INTO|DELETE FROM|`UPDATE(?: OR \w+)?) (\w+)/g;
  const writers = new Map();
  for (const { path, text } of SOURCES.filter((source) => source.path.startsWith('services/gateway/')))
    for (const [, called, written] of text.matchAll(WRITE))
      writers.set(called ?? written, new Set(writers.get(called ?? written)).add(path));
  expect([...writers].filter(([, paths]) => paths.size > 1)).toEqual([]);
  expect([...writers.keys()]).toEqual(expect.arrayContaining(['runs', 'sessions', 'outbox', 'memories']));
});
