// Classifies SQLite's errors as a temporary disk fault, a corrupt file, or neither.
import Database from 'better-sqlite3';
import { SetupError } from '../../../../shared/base/errors.ts';
import type { Service } from '../../../../shared/runtime/service.ts';
import { storeTexts } from '../../../../shared/schema/texts.ts';

export const hasSqliteCode = (error: unknown, codes: RegExp) =>
  error instanceof Database.SqliteError && codes.test(error.code);

/** Whether the error comes from the disk and may be temporary, as opposed to a bug in a handler. */
export const isStorageFault = (error: unknown) =>
  hasSqliteCode(error, /^SQLITE_(FULL|IOERR|BUSY|CANTOPEN|READONLY|NOMEM)/);

/** If `error` shows that state.db is corrupt, returns the error with which the gateway should stop. */
export const corruptionErrorFor = ({ home, config }: Service, error: unknown) =>
  hasSqliteCode(error, /^SQLITE_(CORRUPT|NOTADB)/)
    ? new SetupError(storeTexts[config.language].corrupt(home.database))
    : undefined;
