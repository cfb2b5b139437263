import type { Database } from 'better-sqlite3';
import { MIGRATIONS } from './migrations.ts';

export const versionOf = (database: Database) => Number(database.pragma('user_version', { simple: true }));

/** Whether a later Caraka wrote it. */
export const isNewer = (database: Database) => versionOf(database) > MIGRATIONS.length;

export function migrate(database: Database) {
  const version = versionOf(database);
  for (const [applied, migration] of MIGRATIONS.entries()) {
    if (applied >= version)
      database.transaction(() => database.exec(migration).pragma(`user_version = ${applied + 1}`))();
  }
}
