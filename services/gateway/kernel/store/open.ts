// Opens state.db, and tells what an error from it means.

import { existsSync, rmSync } from 'node:fs';
import Database from 'better-sqlite3';
import { SetupError } from '../../../../shared/base/errors.ts';
import { writeAtomically } from '../../../../shared/base/files.ts';
import type { Service } from '../../../../shared/runtime/service.ts';
import { isNewer, migrate } from '../../../../shared/schema/migrate.ts';
import { isTruncated } from '../../../../shared/schema/truncated.ts';
import { storeTexts } from '../../../../shared/schema/texts.ts';
import type { Gateway } from '../context.ts';
import { INTERNALS } from '../internals.ts';

const failedWith = (error: unknown, codes: RegExp) => error instanceof Database.SqliteError && codes.test(error.code);

/** A fault of the disk, which may pass, as opposed to a fault in the work that was asked for. */
export const isStorageFault = (error: unknown) =>
  failedWith(error, /^SQLITE_(FULL|IOERR|BUSY|CANTOPEN|READONLY|NOMEM)/);

/** The error to stop with, if this one shows that the file is damaged. Damage can show only when its page is read. */
export const damageIn = ({ home, config }: Service, error: unknown) =>
  failedWith(error, /^SQLITE_(CORRUPT|NOTADB)/)
    ? new SetupError(storeTexts[config.language].corrupt(home.database))
    : undefined;

/** Keeps a second gateway out of this home until the process ends, however it ends. */
export function holdLock({ home, config }: Service) {
  const lock = new Database(home.lock, { timeout: 0 });
  try {
    // Nothing is ever written, so no journal file is needed beside it.
    lock.pragma('journal_mode = MEMORY');
    return lock.exec('BEGIN EXCLUSIVE');
  } catch (error) {
    throw failedWith(error, /^SQLITE_BUSY/) ? new SetupError(storeTexts[config.language].locked(home.root)) : error;
  }
}

/** The file appears whole or not at all, so an empty one always means damage, and never a first start that was killed. */
function createDatabase(path: string) {
  const fresh = new Database(':memory:');
  migrate(fresh);
  // SQLite would apply to the new file the log of one that was moved away.
  for (const suffix of ['-wal', '-shm']) rmSync(path + suffix, { force: true });
  writeAtomically(path, fresh.serialize());
  fresh.close();
}

export function openDatabase(service: Service) {
  const { home, config } = service;
  const texts = storeTexts[config.language];
  if (isTruncated(home.database)) throw new SetupError(texts.corrupt(home.database));
  if (!existsSync(home.database)) createDatabase(home.database);
  try {
    const database = new Database(home.database);
    if (isNewer(database)) throw new SetupError(texts.newer(home.database));
    database.pragma('journal_mode = WAL');
    database.pragma('synchronous = FULL');
    database.pragma('secure_delete = ON');
    migrate(database);
    return database;
  } catch (error) {
    throw damageIn(service, error) ?? error;
  }
}

/** Moves the write-ahead log into the database and cuts it to nothing. Returns false, at once, if a reader needs it. */
export function emptyWriteAheadLog(gw: Gateway) {
  const { database } = gw[INTERNALS];
  const busyTimeout = database.pragma('busy_timeout', { simple: true });
  database.pragma('busy_timeout = 0');
  try {
    return database.pragma('wal_checkpoint(TRUNCATE)', { simple: true }) === 0;
  } finally {
    database.pragma(`busy_timeout = ${busyTimeout}`);
  }
}
