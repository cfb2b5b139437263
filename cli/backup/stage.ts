// Turns a copy of a backup into the database that a restore puts in place. The home is not touched.
import { chmodSync, copyFileSync } from 'node:fs';
import type { Home } from '../../shared/base/home.ts';
import { type Context, Refusal } from '../../shared/cli-kit/verb.ts';
import { isFolder } from '../../shared/config/load.ts';
import { type AuditRow, appendAuditRow, lastAuditRow } from '../../shared/schema/chain.ts';
import { isNewer, migrate } from '../../shared/schema/migrate.ts';
import { createSql, type Sql } from '../../shared/schema/sql.ts';
import { storeTexts } from '../../shared/schema/texts.ts';
import { voidPending } from '../../shared/schema/void.ts';
import { verifyChain } from '../audit/chain.ts';
import { chainKey } from '../audit/keys.ts';
import { isDamage } from '../common/database.ts';
import { isKept, KEY, type Kept, openCopy } from './archive.ts';
import { matchForksToDisk } from './forks.ts';
import {
  forgetAgain,
  keepPendingErasures,
  keepPresentGroups,
  keepPresentSchedules,
  keepPresentStanding,
} from './narrow.ts';
import { openPresent, type Present } from './present.ts';
import { backupTexts } from './texts.ts';

/** Copies the backup to `path` and checks it. */
export function openBackup({ language }: Context, file: string, path: string) {
  const t = backupTexts[language];
  if (isFolder(file)) throw new Refusal(t.notABackup(file));
  copyFileSync(file, path);
  chmodSync(path, 0o600);
  try {
    const copy = openCopy(path);
    if (isNewer(copy)) throw new Refusal(storeTexts[language].newer(file));
    const db = createSql(copy);
    const files = db.all<Kept>`SELECT name, content FROM backupFiles`.filter(({ name }) => isKept(name));
    const master = files.find(({ name }) => name === KEY);
    if (!master || copy.pragma('quick_check', { simple: true }) !== 'ok') throw new Refusal(t.notABackup(file));
    const key = chainKey(new TextDecoder().decode(master.content));
    const madeAt = db.count`SELECT value FROM settings WHERE name = 'backedUpAt'`;
    return { copy, files, key, madeAt, fault: verifyChain(copy, [key]).fault };
  } catch (error) {
    throw isDamage(error) ? new Refusal(t.notABackup(file)) : error;
  }
}
export type Backup = ReturnType<typeof openBackup>;

type AuditMark = Pick<AuditRow, 'id' | 'at' | 'hash'>;

/** Until when both databases have the same audit log: 0 if never, and Infinity if the present one has all of the backup's. */
function sharedUntil(db: Sql, present: Present) {
  const markAt = (id: number) => db.get<AuditMark>`SELECT id, at, hash FROM audit WHERE id = ${id}`;
  const isShared = (id: number) =>
    present.read('SELECT 1 FROM audit WHERE id = ? AND hash = ?', id, markAt(id)?.hash)?.length;
  const last = lastAuditRow(db)?.id ?? 0;
  // Each hash covers the rows before it, so the last shared row can be found by bisection.
  let [shared, parted] = [0, last + 1];
  while (parted - shared > 1) {
    const middle = Math.floor((shared + parted) / 2);
    if (isShared(middle)) shared = middle;
    else parted = middle;
  }
  return shared === last ? Infinity : (markAt(shared)?.at ?? 0);
}

/** So that no delivery is handled twice, and no note or schedule gets a number that another has had. */
function keepPresentCounters(db: Sql, present: Present) {
  for (const { peer, fact, at } of present.read('SELECT peer, fact, at FROM seen') ?? [])
    db.run`INSERT OR IGNORE INTO seen (peer, fact, at) VALUES (${peer}, ${fact}, ${at})`;
  for (const { name, seq } of present.read('SELECT name, seq FROM sqlite_sequence') ?? []) {
    if (!db.run`UPDATE sqlite_sequence SET seq = max(seq, ${seq}) WHERE name = ${name}`)
      db.run`INSERT INTO sqlite_sequence VALUES (${name}, ${seq})`;
  }
}

/** Returns how the result differs from the backup. */
export function makeCurrent(home: Home, { copy, key, madeAt }: Backup, withSchedules: boolean) {
  const db = createSql(copy);
  const present = openPresent(home);
  migrate(copy);
  copy.exec('BEGIN; DROP TABLE backupFiles');
  // Forks come first, so that their sessions are voided too and can keep their consents.
  const forks = matchForksToDisk(db, present, home);
  voidPending(db);
  const until = sharedUntil(db, present);
  const changes = {
    /** Whether the present database tells all that happened since the backup. */
    compared: until === Infinity && present.read('PRAGMA quick_check')?.[0]?.quick_check === 'ok',
    groupsNotServed: keepPresentGroups(db, present),
    schedules: keepPresentSchedules(db, present, withSchedules),
    forgotten: forgetAgain(db, present, until),
    forks,
  };
  keepPresentStanding(db, present);
  keepPendingErasures(db, present);
  keepPresentCounters(db, present);
  const [head] = present.read<AuditMark>('SELECT id, hash FROM audit ORDER BY id DESC LIMIT 1') ?? [];
  present.close();

  // Where the present database is lost, `restoredAt` alone holds repeats back.
  db.run`INSERT OR REPLACE INTO settings VALUES ('restoredAt', ${`${Date.now()}`})`;
  const detail = JSON.stringify({ madeAt: new Date(madeAt), replaced: head && `${head.id}:${head.hash}` });
  appendAuditRow(db, key, { event: 'backup.restored', actor: 'terminal', session: null, run: null, detail });
  copy.exec('COMMIT').close();
  return changes;
}
export type Changes = ReturnType<typeof makeCurrent>;
