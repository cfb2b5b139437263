// Opens state.db read-only for a command, and turns SQLite's errors into advice.
import { existsSync } from 'node:fs';
import Database from 'better-sqlite3';
import { SetupError } from '../../shared/base/errors.ts';
import { type Context, Refusal } from '../../shared/cli-kit/verb.ts';
import { isNewer, versionOf } from '../../shared/schema/migrate.ts';
import { storeTexts } from '../../shared/schema/texts.ts';
import { isTruncated } from '../../shared/schema/truncated.ts';
import { databaseTexts } from './database-texts.ts';

export const isDamage = (error: unknown) =>
  error instanceof Database.SqliteError && /^SQLITE_(CORRUPT|NOTADB|ERROR)/.test(error.code);

/** Any query can hit a damaged page, so all queries must run inside `read`. */
export async function readDatabase<Value>({ home, language }: Context, read: (database: Database.Database) => Value) {
  const nothingYet = new Refusal(databaseTexts[language].noDatabase(home.root));
  if (!existsSync(home.database)) throw nothingYet;
  if (isTruncated(home.database)) throw new SetupError(storeTexts[language].corrupt(home.database));
  let database: Database.Database | undefined;
  try {
    database = new Database(home.database, { readonly: true });
    if (isNewer(database)) throw new SetupError(storeTexts[language].newer(home.database));
    if (!versionOf(database)) throw nothingYet;
    return await read(database);
  } catch (error) {
    if (isDamage(error)) throw new SetupError(storeTexts[language].corrupt(home.database));
    throw error instanceof Database.SqliteError ? new Refusal(`${home.database}: ${error.message}`) : error;
  } finally {
    database?.close();
  }
}
