import { statSync } from 'node:fs';

const MIN_SQLITE_PAGE_BYTES = 512;

/**
 * Whether the database file has lost its content. Call this before opening the file: SQLite treats an empty file as a
 * new database, and deletes the write-ahead log beside it.
 */
export function isTruncated(path: string) {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats !== undefined && stats.size < MIN_SQLITE_PAGE_BYTES;
}
