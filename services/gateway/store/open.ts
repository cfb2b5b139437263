import { closeSync, openSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { SetupError } from '../../../shared/errors.ts';
import type { Service } from '../../../shared/service.ts';
import { isNewer, migrate } from '../../../shared/store/migrate.ts';
import { storeTexts } from '../../../shared/texts/store.ts';

const failedWith = (error: unknown, codes: RegExp) => error instanceof Database.SqliteError && codes.test(error.code);

/** A fault of the disk, which may pass, as opposed to a fault in the work that was asked for. */
export const isStorageFault = (error: unknown) =>
  failedWith(error, /^SQLITE_(FULL|IOERR|BUSY|CANTOPEN|READONLY|NOMEM)/);

/** Damage deep in the file shows only when that page is read. The gateway then stops before it writes any more. */
export const damageIn = ({ home, config }: Service, error: unknown) =>
  failedWith(error, /^SQLITE_(CORRUPT|NOTADB)/)
    ? new SetupError(storeTexts[config.language].corrupt(home.database))
    : undefined;

/** Held until the process ends, however it ends. */
export function holdLock({ home, config }: Service) {
  const lock = new Database(join(home.run, 'gateway.lock'), { timeout: 0 });
  try {
    return lock.exec('BEGIN EXCLUSIVE');
  } catch (error) {
    throw failedWith(error, /^SQLITE_BUSY/) ? new SetupError(storeTexts[config.language].locked(home.root)) : error;
  }
}

export function openDatabase(service: Service) {
  const { home, config } = service;
  const texts = storeTexts[config.language];
  closeSync(openSync(home.database, 'a', 0o600));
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
export function emptyLog(database: Database.Database) {
  const patience = database.pragma('busy_timeout', { simple: true });
  database.pragma('busy_timeout = 0');
  try {
    return database.pragma('wal_checkpoint(TRUNCATE)', { simple: true }) === 0;
  } finally {
    database.pragma(`busy_timeout = ${patience}`);
  }
}
