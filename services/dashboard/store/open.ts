import { existsSync } from 'node:fs';
import Database from 'better-sqlite3';
import { SetupError } from '../../../shared/errors.ts';
import type { Home } from '../../../shared/home.ts';
import { migrate, versionOf } from '../../../shared/store/migrate.ts';
import { MIGRATIONS } from '../../../shared/store/migrations.ts';
import { createSql, type Sql } from '../../../shared/store/sql.ts';
import type { Language } from '../../../shared/texts/catalogue.ts';
import { dashboardTexts } from '../../../shared/texts/dashboard.ts';

export interface Store {
  db: Sql;
  /** For the queries that are put together from parts. */
  database: Database.Database;
}

function blank() {
  const database = new Database(':memory:');
  migrate(database);
  return database;
}

/**
 * Gives `read` one consistent view of state.db, or of an empty database before the first start.
 * Nothing stays open between requests, so a restore is seen at once and no checkpoint is held up.
 */
export function reading<Value>(home: Home, language: Language, read: (store: Store) => Value) {
  const database = existsSync(home.database) ? new Database(home.database, { readonly: true }) : blank();
  try {
    if (versionOf(database) !== MIGRATIONS.length) throw new SetupError(dashboardTexts[language].otherVersion);
    return read({ database: database.exec('BEGIN'), db: createSql(database) });
  } finally {
    database.close();
  }
}
