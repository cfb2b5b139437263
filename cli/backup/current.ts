// The current database, which a restore replaces. It may be missing, partly damaged, or of an older or newer schema.
import { existsSync } from 'node:fs';
import Database from 'better-sqlite3';
import * as z from 'zod/v4';
import type { Home } from '../../shared/base/home.ts';
import { createSql, type Sql } from '../../shared/schema/sql.ts';
import { isTruncated } from '../../shared/schema/truncated.ts';

function tryReadDatabase<Value>(read: () => Value) {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof Database.SqliteError || error instanceof z.ZodError)) throw error;
    return undefined;
  }
}

export function openCurrentDatabase({ database: path }: Home) {
  const canOpen = existsSync(path) && !isTruncated(path);
  const database = canOpen ? tryReadDatabase(() => new Database(path, { readonly: true })) : undefined;
  const sql = database && createSql(database);
  return {
    /**
     * Runs a query on the current database, and returns undefined if it fails. Name the columns in the query, so that a
     * schema that lacks one of them causes a failure rather than incomplete rows.
     */
    read: <Value>(query: (sql: Sql) => Value) => sql && tryReadDatabase(() => query(sql)),
    isIntact: () => tryReadDatabase(() => database?.pragma('quick_check', { simple: true })) === 'ok',
    close: () => database?.close(),
  };
}
export type CurrentDatabase = ReturnType<typeof openCurrentDatabase>;
