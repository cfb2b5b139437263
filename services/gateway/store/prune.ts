import { readdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { Gateway } from '../gateway.ts';
import { DAY, HOUR, setTimer } from './timers.ts';

/** A platform may repeat a delivery for a week. */
const SEEN_FOR = 8 * DAY;
const HISTORY_FOR = 90 * DAY;
/** Where each task gets a topic, hardly any session is ever closed. */
const UNUSED_FOR = 365 * DAY;

async function clearSpool(folder: string, before: number) {
  for (const name of await readdir(folder)) {
    const path = join(folder, name);
    if ((await stat(path)).mtimeMs < before) await rm(path, { force: true, recursive: true });
  }
}

/** Removes what is finished and old, the audit log aside. */
export function prune(gw: Gateway) {
  const { db } = gw;
  const now = Date.now();
  const old = now - HISTORY_FOR;
  db.run`DELETE FROM seen WHERE at < ${now - SEEN_FOR}`;
  db.run`DELETE FROM outbox WHERE message IS NOT NULL AND createdAt < ${now - DAY}`;
  db.run`DELETE FROM choices WHERE closedAt < ${old}`;
  db.run`DELETE FROM runs WHERE endedAt < ${old}`;
  db.run`DELETE FROM sessions WHERE (closedAt < ${old} OR usedAt < ${now - UNUSED_FOR})
    AND id NOT IN (SELECT session FROM forks) AND NOT EXISTS (SELECT 1 FROM runs WHERE session = sessions.id)`;
  db.run`DELETE FROM wrongCodes WHERE scope NOT IN (SELECT id FROM sessions) AND scope NOT IN (SELECT id FROM choices)`;
  setTimer(gw, 'memory', '', now);
  setTimer(gw, 'prune', '', now + 6 * HOUR);

  const neededSince = db.count`SELECT min(since) FROM (SELECT ${now} AS since
    UNION ALL SELECT min(createdAt) FROM outbox UNION ALL SELECT min(createdAt) FROM runs WHERE task IS NOT NULL)`;
  clearSpool(gw.home.spool, neededSince - DAY).catch((error) => gw.log.warn('spool not cleared', { error }));
}
