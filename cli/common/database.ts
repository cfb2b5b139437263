// Opens state.db read-only for a command, and turns SQLite's errors into advice.
import { existsSync } from 'node:fs';
import Database from 'better-sqlite3';
import { SetupError } from '../../shared/base/errors.ts';
import { type Context, Refusal } from '../../shared/cli-kit/verb.ts';
import { isFromNewerVersion, schemaVersionOf } from '../../shared/schema/migrate.ts';
import { storeTexts } from '../../shared/schema/texts.ts';
import { isTruncated } from '../../shared/schema/truncated.ts';
import { databaseTexts } from './database-texts.ts';

export const isCorruptionError = (error: unknown) =>
  error instanceof Database.SqliteError && /^SQLITE_(CORRUPT|NOTADB|ERROR)/.test(error.code);

/**
 * Opens state.db read-only, calls `read` with it, and closes it. Run every query inside `read`, so that a corrupt
 * database is reported with advice rather than as a raw SQLite error.
 */
export async function readDatabase<Value>({ home, language }: Context, read: (database: Database.Database) => Value) {
  const noDatabaseError = new Refusal(databaseTexts[language].noDatabase(home.root));
  if (!existsSync(home.database)) throw noDatabaseError;
  if (isTruncated(home.database)) throw new SetupError(storeTexts[language].corrupt(home.database));
  let database: Database.Database | undefined;
  try {
    database = new Database(home.database, { readonly: true });
    if (isFromNewerVersion(database)) throw new SetupError(storeTexts[language].newer(home.database));
    if (!schemaVersionOf(database)) throw noDatabaseError;
    return await read(database);
  } catch (error) {
    if (isCorruptionError(error)) throw new SetupError(storeTexts[language].corrupt(home.database));
    throw error instanceof Database.SqliteError ? new Refusal(`${home.database}: ${error.message}`) : error;
  } finally {
    database?.close();
  }
}
