// Opens state.db, and keeps a second gateway away from it.

import { existsSync, rmSync } from 'node:fs';
import Database from 'better-sqlite3';
import { SetupError } from '../../../../shared/base/errors.ts';
import { writeAtomically } from '../../../../shared/base/files.ts';
import type { Service } from '../../../../shared/runtime/service.ts';
import { isFromNewerVersion, migrate } from '../../../../shared/schema/migrate.ts';
import { storeTexts } from '../../../../shared/schema/texts.ts';
import { isTruncated } from '../../../../shared/schema/truncated.ts';
import type { Gateway } from '../context.ts';
import { INTERNALS } from '../internals.ts';
import { corruptionErrorFor, hasSqliteCode } from './faults.ts';

/**
 * Takes a lock that stops a second gateway from using the same home. The lock is released when the process exits, even
 * after a crash.
 */
export function holdGatewayLock({ home, config }: Service) {
  const lock = new Database(home.lock, { timeout: 0 });
  try {
    // Nothing is ever written to the lock file, so it needs no journal file.
    lock.pragma('journal_mode = MEMORY');
    return lock.exec('BEGIN EXCLUSIVE');
  } catch (error) {
    throw hasSqliteCode(error, /^SQLITE_BUSY/) ? new SetupError(storeTexts[config.language].locked(home.root)) : error;
  }
}

/**
 * Creates the database file in one atomic write. A killed first start thus never leaves an empty file, so an empty file
 * always means damage.
 */
function createDatabase(path: string) {
  const newDatabase = new Database(':memory:');
  migrate(newDatabase);
  // If an earlier database was moved away, SQLite would apply its leftover write-ahead log to the new file.
  for (const suffix of ['-wal', '-shm']) rmSync(path + suffix, { force: true });
  writeAtomically(path, newDatabase.serialize());
  newDatabase.close();
}

export function openDatabase(service: Service) {
  const { home, config } = service;
  const texts = storeTexts[config.language];
  if (isTruncated(home.database)) throw new SetupError(texts.corrupt(home.database));
  if (!existsSync(home.database)) createDatabase(home.database);
  try {
    const database = new Database(home.database);
    if (isFromNewerVersion(database)) throw new SetupError(texts.newer(home.database));
    database.pragma('journal_mode = WAL');
    database.pragma('synchronous = FULL');
    database.pragma('secure_delete = ON');
    migrate(database);
    return database;
  } catch (error) {
    throw corruptionErrorFor(service, error) ?? error;
  }
}

/** Checkpoints and truncates the write-ahead log. Returns false without waiting if a reader still needs the log. */
export function emptyWriteAheadLog(gw: Gateway) {
  const { database } = gw[INTERNALS];
  const busyTimeoutMs = database.pragma('busy_timeout', { simple: true });
  database.pragma('busy_timeout = 0');
  try {
    return database.pragma('wal_checkpoint(TRUNCATE)', { simple: true }) === 0;
  } finally {
    database.pragma(`busy_timeout = ${busyTimeoutMs}`);
  }
}
