// The database that a restore replaces. It may be missing, damaged in part, or of an older or newer schema.
import { existsSync } from 'node:fs';
import Database from 'better-sqlite3';
import type { Home } from '../../shared/base/home.ts';
import { isTruncated } from '../../shared/schema/truncated.ts';

export type Row = Record<string, string | number | Buffer | null>;

function unlessDamaged<Value>(read: () => Value) {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof Database.SqliteError)) throw error;
    return undefined;
  }
}

export function openPresent({ database: path }: Home) {
  const canOpen = existsSync(path) && !isTruncated(path);
  const database = canOpen ? unlessDamaged(() => new Database(path, { readonly: true })) : undefined;
  return {
    /** Undefined if these rows cannot be read. Other tables may still be sound. */
    read: <Found = Row>(query: string, ...values: unknown[]) =>
      unlessDamaged(() => database?.prepare<unknown[], Found>(query).all(...values)),
    close: () => database?.close(),
  };
}
export type Present = ReturnType<typeof openPresent>;
