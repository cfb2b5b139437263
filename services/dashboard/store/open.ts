import { existsSync } from 'node:fs';
import Database from 'better-sqlite3';
import type { Language } from '../../../shared/base/catalogue.ts';
import { SetupError } from '../../../shared/base/errors.ts';
import type { Home } from '../../../shared/base/home.ts';
import { migrate, schemaVersionOf } from '../../../shared/schema/migrate.ts';
import { MIGRATIONS } from '../../../shared/schema/migrations.ts';
import { createSql, type Sql } from '../../../shared/schema/sql.ts';
import { createViews } from '../../../shared/schema/views.ts';
import { storeTexts } from './texts.ts';

export interface Store {
  db: Sql;
  /** The raw connection, for queries whose SQL is built at run time. */
  database: Database.Database;
}

function emptyDatabase() {
  const database = new Database(':memory:');
  migrate(database);
  return database;
}

/**
 * Gives `read` one consistent snapshot of state.db, or of an empty database before the first start.
 * Nothing stays open between requests, so a restore is seen at once and SQLite's WAL checkpoint is never blocked.
 */
export function readStore<Value>(home: Home, language: Language, read: (store: Store) => Value) {
  const database = existsSync(home.database) ? new Database(home.database, { readonly: true }) : emptyDatabase();
  try {
    if (schemaVersionOf(database) !== MIGRATIONS.length) throw new SetupError(storeTexts[language].otherVersion);
    createViews(database);
    return read({ database: database.exec('BEGIN'), db: createSql(database) });
  } finally {
    database.close();
  }
}
