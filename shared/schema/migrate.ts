import type { Database } from 'better-sqlite3';
import { MIGRATIONS } from './migrations.ts';

export const versionOf = (database: Database) => Number(database.pragma('user_version', { simple: true }));

/** Whether a newer version of Caraka wrote the database. */
export const isNewer = (database: Database) => versionOf(database) > MIGRATIONS.length;

export function migrate(database: Database) {
  const version = versionOf(database);
  for (const [index, migration] of MIGRATIONS.entries()) {
    if (index >= version) database.transaction(() => database.exec(migration).pragma(`user_version = ${index + 1}`))();
  }
}
