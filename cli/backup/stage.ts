// Turns a copy of a backup into the database that a restore puts in place. The home is not touched.
import { chmodSync, copyFileSync } from 'node:fs';
import type { Database } from 'better-sqlite3';
import { isFolder } from '../../shared/config/load.ts';
import { appendAuditRow, lastAuditRow } from '../../shared/store/chain.ts';
import { isNewer, migrate } from '../../shared/store/migrate.ts';
import { createSql, type Sql } from '../../shared/store/sql.ts';
import { voidPending } from '../../shared/store/void.ts';
import { backupTexts } from '../../shared/texts/backup.ts';
import { storeTexts } from '../../shared/texts/store.ts';
import { verifyChain } from '../audit/chain.ts';
import { chainKey } from '../audit/keys.ts';
import { isDamage, readDatabase } from '../database.ts';
import { type Context, Refusal } from '../verb.ts';
import { isKept, KEY, type Kept, openCopy } from './archive.ts';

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

/** Takes over which deliveries were handled since the backup, and returns where the replaced audit log ends. */
function learnFrom(present: Database, db: Sql) {
  const seen = present.prepare<[], { peer: string; fact: string; at: number }>('SELECT peer, fact, at FROM seen');
  for (const { peer, fact, at } of seen.iterate()) db.run`INSERT OR IGNORE INTO seen VALUES (${peer}, ${fact}, ${at})`;
  const head = lastAuditRow(createSql(present));
  return head && `${head.id}:${head.hash}`;
}

export async function makeCurrent(context: Context, { copy, key, madeAt }: Backup) {
  const db = createSql(copy);
  migrate(copy);
  copy.exec('BEGIN; DROP TABLE backupFiles');
  voidPending(db);
  // The present database is often why there is a restore. Without it, `restoredAt` alone holds repeats back.
  const replaced = await readDatabase(context, (present) => learnFrom(present, db)).catch(() => undefined);
  db.run`INSERT OR REPLACE INTO settings VALUES ('restoredAt', ${`${Date.now()}`})`;
  const detail = JSON.stringify({ madeAt: new Date(madeAt), replaced });
  appendAuditRow(db, key, { event: 'backup.restored', actor: 'terminal', session: null, run: null, detail });
  copy.exec('COMMIT').close();
}
