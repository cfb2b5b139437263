// The current database, which a restore replaces. It may be missing, partly damaged, or of an older or newer schema.
import { existsSync } from 'node:fs';
import Database from 'better-sqlite3';
import * as z from 'zod/v4';
import type { Home } from '../../shared/base/home.ts';
import { createSql, type Sql } from '../../shared/schema/sql.ts';
import { isTruncated } from '../../shared/schema/truncated.ts';

function unlessDamaged<Value>(read: () => Value) {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof Database.SqliteError || error instanceof z.ZodError)) throw error;
    return undefined;
  }
}

export function openCurrentDatabase({ database: path }: Home) {
  const canOpen = existsSync(path) && !isTruncated(path);
  const database = canOpen ? unlessDamaged(() => new Database(path, { readonly: true })) : undefined;
  const sql = database && createSql(database);
  return {
    /**
     * Returns undefined if the query fails; other tables may still be readable. A query should name its columns, so
     * that it fails on a schema that lacks one of them.
     */
    read: <Value>(query: (sql: Sql) => Value) => sql && unlessDamaged(() => query(sql)),
    isIntact: () => unlessDamaged(() => database?.pragma('quick_check', { simple: true })) === 'ok',
    close: () => database?.close(),
  };
}
export type CurrentDatabase = ReturnType<typeof openCurrentDatabase>;
