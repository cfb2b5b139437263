import { existsSync } from 'node:fs';
import Database from 'better-sqlite3';
import { SetupError } from '../../../shared/base/errors.ts';
import type { Home } from '../../../shared/base/home.ts';
import { migrate, versionOf } from '../../../shared/schema/migrate.ts';
import { MIGRATIONS } from '../../../shared/schema/migrations.ts';
import { createSql, type Sql } from '../../../shared/schema/sql.ts';
import type { Language } from '../../../shared/base/catalogue.ts';
import { dashboardTexts } from '../view/texts.ts';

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
