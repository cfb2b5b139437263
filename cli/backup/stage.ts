// Turns a copy of a backup into the database that a restore puts in place. The home is not touched.
import { chmodSync, copyFileSync } from 'node:fs';
import * as z from 'zod/v4';
import type { Home } from '../../shared/base/home.ts';
import { type Context, Refusal } from '../../shared/cli-kit/verb.ts';
import { isFolder } from '../../shared/config/load.ts';
import { appendAuditRow, lastAuditRow } from '../../shared/schema/chain.ts';
import { isNewer, migrate } from '../../shared/schema/migrate.ts';
import { createSql, type Sql } from '../../shared/schema/sql.ts';
import { storeTexts } from '../../shared/schema/texts.ts';
import { voidPending } from '../../shared/schema/void.ts';
import { auditRowById, verifyChain } from '../audit/chain.ts';
import { deriveAuditKey } from '../audit/keys.ts';
import { isCorruptionError } from '../common/database.ts';
import { BackupFile, isBackedUp, KEY_FILE, openCopy } from './archive.ts';
import {
  dropForgottenMemories,
  dropRemovedSchedules,
  keepCurrentConsents,
  keepCurrentGroups,
  keepIdSequences,
  keepPendingErasures,
  keepSeenFacts,
  mergeViolations,
} from './carry-over.ts';
import { type CurrentDatabase, openCurrentDatabase } from './current.ts';
import { matchForksToDisk } from './forks.ts';
import { backupTexts } from './texts.ts';

/** Copies the backup to `path` and checks it. */
export function openBackup({ language }: Context, file: string, path: string) {
  const texts = backupTexts[language];
  if (isFolder(file)) throw new Refusal(texts.notABackup(file));
  copyFileSync(file, path);
  chmodSync(path, 0o600);
  try {
    const copy = openCopy(path);
    if (isNewer(copy)) throw new Refusal(storeTexts[language].newer(file));
    const db = createSql(copy);
    const files = db.select(BackupFile).all`SELECT name, content FROM backupFiles`.filter(({ name }) =>
      isBackedUp(name),
    );
    const keyFile = files.find(({ name }) => name === KEY_FILE);
    if (!keyFile || copy.pragma('quick_check', { simple: true }) !== 'ok') throw new Refusal(texts.notABackup(file));
    const key = deriveAuditKey(new TextDecoder().decode(keyFile.content));
    const madeAt = db.count`SELECT value FROM settings WHERE name = 'backedUpAt'`;
    return { copy, files, key, madeAt, fault: verifyChain(copy, [key]).fault };
  } catch (error) {
    throw isCorruptionError(error) || error instanceof z.ZodError ? new Refusal(texts.notABackup(file)) : error;
  }
}
export type Backup = ReturnType<typeof openBackup>;

/**
 * The time of the last audit row that both databases have. It is 0 if they have none in common, and Infinity if the
 * current database has all of the backup's rows.
 */
function findDivergenceTime(db: Sql, current: CurrentDatabase) {
  function isRowInBoth(id: number) {
    const hash = auditRowById(db, id)?.hash;
    return current.read((sql) => sql.exists`SELECT 1 FROM audit WHERE id = ${id} AND hash = ${hash}`);
  }
  const lastBackupId = lastAuditRow(db)?.id ?? 0;
  // Each hash covers the rows before it, so a binary search finds the last shared row.
  let [lastSharedId, firstDifferentId] = [0, lastBackupId + 1];
  while (firstDifferentId - lastSharedId > 1) {
    const middleId = Math.floor((lastSharedId + firstDifferentId) / 2);
    if (isRowInBoth(middleId)) lastSharedId = middleId;
    else firstDifferentId = middleId;
  }
  return lastSharedId === lastBackupId ? Infinity : (auditRowById(db, lastSharedId)?.at ?? 0);
}

/** Reconciles the backup's copy with the current database and the disk. Returns how the result differs from the backup. */
export function reconcile(home: Home, { copy, key, madeAt }: Backup, withSchedules: boolean) {
  const db = createSql(copy);
  const current = openCurrentDatabase(home);
  migrate(copy);
  copy.exec('BEGIN; DROP TABLE backupFiles');
  // Forks come first, since the steps below must also apply to the sessions of adopted forks.
  const forks = matchForksToDisk(db, current, home);
  voidPending(db);
  const divergedAt = findDivergenceTime(db, current);
  const changes = {
    /** Whether the current database is intact and continues the backup's history, so that every later change is known. */
    compared: divergedAt === Infinity && current.isIntact(),
    groupsNotServed: keepCurrentGroups(db, current),
    schedules: dropRemovedSchedules(db, current, withSchedules),
    forgotten: dropForgottenMemories(db, current, divergedAt),
    forks,
  };
  keepCurrentConsents(db, current);
  mergeViolations(db, current);
  keepPendingErasures(db, current);
  keepSeenFacts(db, current);
  keepIdSequences(db, current);
  const currentLastRow = current.read(lastAuditRow);
  current.close();

  // Record when the restore happened. A task sent before then may have run already, so the gateway asks first.
  db.insert('settings', { name: 'restoredAt', value: String(Date.now()) }, 'REPLACE');
  const detail = JSON.stringify({
    madeAt: new Date(madeAt),
    replaced: currentLastRow && `${currentLastRow.id}:${currentLastRow.hash}`,
  });
  appendAuditRow(db, key, { event: 'backup.restored', actor: 'terminal', session: null, run: null, detail });
  copy.exec('COMMIT').close();
  return changes;
}
export type Changes = ReturnType<typeof reconcile>;
