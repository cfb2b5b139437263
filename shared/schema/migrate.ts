import type { Database } from 'better-sqlite3';
import { MIGRATIONS } from './migrations.ts';

export const schemaVersionOf = (database: Database) => Number(database.pragma('user_version', { simple: true }));

/** Whether a newer version of Caraka wrote the database. */
export const isFromNewerVersion = (database: Database) => schemaVersionOf(database) > MIGRATIONS.length;

export function migrate(database: Database) {
  const version = schemaVersionOf(database);
  for (const [index, migration] of MIGRATIONS.entries()) {
    if (index >= version) database.transaction(() => database.exec(migration).pragma(`user_version = ${index + 1}`))();
  }
}
