// Turns a copy of a backup into the database that a restore puts in place. The home is not touched.
import { chmodSync, copyFileSync } from 'node:fs';
import * as z from 'zod/v4';
import type { Home } from '../../shared/base/home.ts';
import { type Context, Refusal } from '../../shared/cli-kit/verb.ts';
import { isFolder } from '../../shared/config/load.ts';
import { appendAuditRow, lastAuditRow } from '../../shared/schema/chain.ts';
import { isFromNewerVersion, migrate } from '../../shared/schema/migrate.ts';
import { createSql, type Sql } from '../../shared/schema/sql.ts';
import { storeTexts } from '../../shared/schema/texts.ts';
import { cancelPendingWork } from '../../shared/schema/void.ts';
import { auditRowById, verifyChain } from '../audit/chain.ts';
import { deriveAuditKey } from '../audit/keys.ts';
import { isCorruptionError } from '../common/database.ts';
import { BackupFile, isBackedUp, KEY_FILE, openDatabaseCopy } from './archive.ts';
import {
  dropForgottenMemories,
  dropRemovedSchedules,
  keepCurrentGrants,
  keepCurrentGroups,
  keepCurrentLocks,
  keepIdSequences,
  keepPendingErasures,
  keepSeenFacts,
  keepUnconfirmedAccounts,
  mergeTripwiresAndWrongCodes,
} from './carry-over.ts';
import { type CurrentDatabase, openCurrentDatabase } from './current.ts';
import { matchForksToDisk } from './forks.ts';
import { backupTexts } from './texts.ts';

/** Copies `backupPath` to `copyPath`, opens the copy, and checks that it is a valid backup. */
export function openBackup({ language }: Context, backupPath: string, copyPath: string) {
  const texts = backupTexts[language];
  if (isFolder(backupPath)) throw new Refusal(texts.notABackup(backupPath));
  copyFileSync(backupPath, copyPath);
  chmodSync(copyPath, 0o600);
  try {
    const copy = openDatabaseCopy(copyPath);
    if (isFromNewerVersion(copy)) throw new Refusal(storeTexts[language].newer(backupPath));
    const db = createSql(copy);
    const files = db.select(BackupFile).all`SELECT name, content FROM backupFiles`.filter(({ name }) =>
      isBackedUp(name),
    );
    const keyFile = files.find(({ name }) => name === KEY_FILE);
    if (!keyFile || copy.pragma('quick_check', { simple: true }) !== 'ok')
      throw new Refusal(texts.notABackup(backupPath));
    const key = deriveAuditKey(new TextDecoder().decode(keyFile.content));
    const backedUpAt = db.count`SELECT value FROM settings WHERE name = 'backedUpAt'`;
    return { copy, files, key, madeAt: backedUpAt, fault: verifyChain(copy, [key]).fault };
  } catch (error) {
    throw isCorruptionError(error) || error instanceof z.ZodError ? new Refusal(texts.notABackup(backupPath)) : error;
  }
}
export type Backup = ReturnType<typeof openBackup>;

/**
 * Returns when the backup and the current database diverged: the time of the last audit row that both have. Returns 0
 * if they share no row, and Infinity if the current database has all of the backup's rows.
 */
function findDivergenceTime(db: Sql, current: CurrentDatabase) {
  function isRowInBoth(id: number) {
    const hash = auditRowById(db, id)?.hash;
    return current.read((sql) => sql.exists`SELECT 1 FROM audit WHERE id = ${id} AND hash = ${hash}`);
  }
  const lastBackupId = lastAuditRow(db)?.id ?? 0;
  // Binary-search for the last audit row that both databases share. Hashes are chained, so if one row matches, all
  // earlier rows match too.
  let [lastSharedId, firstDifferentId] = [0, lastBackupId + 1];
  while (firstDifferentId - lastSharedId > 1) {
    const middleId = Math.floor((lastSharedId + firstDifferentId) / 2);
    if (isRowInBoth(middleId)) lastSharedId = middleId;
    else firstDifferentId = middleId;
  }
  return lastSharedId === lastBackupId ? Infinity : (auditRowById(db, lastSharedId)?.at ?? 0);
}

/** Updates the backup's copy from the current database and the forks on disk, and returns a summary of the changes. */
export function reconcileBackup(home: Home, { copy, key, madeAt }: Backup, withSchedules: boolean) {
  const db = createSql(copy);
  const current = openCurrentDatabase(home);
  migrate(copy);
  copy.exec('BEGIN; DROP TABLE backupFiles');
  // Forks are handled first: this may copy their sessions into the backup, and the later steps must cover those too.
  const forks = matchForksToDisk(db, current, home);
  cancelPendingWork(db);
  const divergedAt = findDivergenceTime(db, current);
  const restoreChanges = {
    /**
     * True if the current database is undamaged and has all of the backup's audit rows. Only then does the restore know
     * every change made since the backup.
     */
    compared: divergedAt === Infinity && current.isIntact(),
    groupsNotServed: keepCurrentGroups(db, current),
    schedules: dropRemovedSchedules(db, current, withSchedules),
    forgotten: dropForgottenMemories(db, current, divergedAt),
    forks,
  };
  keepCurrentGrants(db, current);
  keepCurrentLocks(db, current, restoreChanges.compared);
  mergeTripwiresAndWrongCodes(db, current);
  keepUnconfirmedAccounts(db, current);
  keepPendingErasures(db, current);
  keepSeenFacts(db, current);
  keepIdSequences(db, current);
  const currentLastRow = current.read(lastAuditRow);
  current.close();

  // Record the time of the restore. The gateway asks before it runs an older message, which may have run already.
  db.insert('settings', { name: 'restoredAt', value: String(Date.now()) }, 'REPLACE');
  const detail = JSON.stringify({
    madeAt: new Date(madeAt),
    replaced: currentLastRow && `${currentLastRow.id}:${currentLastRow.hash}`,
  });
  appendAuditRow(db, key, { event: 'backup.restored', actor: 'terminal', session: null, run: null, detail });
  copy.exec('COMMIT').close();
  return restoreChanges;
}
export type RestoreChanges = ReturnType<typeof reconcileBackup>;
