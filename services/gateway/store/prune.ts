import type { Gateway } from '../gateway.ts';
import { clearSpool } from './spool.ts';
import { DAY, HOUR, setTimer } from './timers.ts';

/** A platform may repeat a delivery for a week. */
const SEEN_FOR = 8 * DAY;
const HISTORY_FOR = 90 * DAY;
/** Where each task gets a topic, hardly any session is ever closed. */
const UNUSED_FOR = 365 * DAY;

/** Removes what is finished and old, the audit log aside. */
export function prune(gw: Gateway) {
  const { db } = gw;
  const now = Date.now();
  const old = now - HISTORY_FOR;
  db.run`DELETE FROM seen WHERE at < ${now - SEEN_FOR}`;
  db.run`DELETE FROM messageHashes WHERE at < ${now - SEEN_FOR}`;
  db.run`DELETE FROM outbox WHERE message IS NOT NULL AND createdAt < ${now - DAY}`;
  db.run`DELETE FROM choices WHERE closedAt < ${old}`;
  db.run`DELETE FROM runs WHERE endedAt < ${old}`;
  db.run`DELETE FROM sessions WHERE (closedAt < ${old} OR usedAt < ${now - UNUSED_FOR})
    AND id NOT IN (SELECT session FROM forks) AND NOT EXISTS (SELECT 1 FROM runs WHERE session = sessions.id)`;
  db.run`DELETE FROM wrongCodes WHERE scope NOT IN (SELECT id FROM sessions) AND scope NOT IN (SELECT id FROM choices)`;
  setTimer(gw, 'memory', '', now);
  setTimer(gw, 'prune', '', now + 6 * HOUR);

  clearSpool(gw).catch((error) => gw.log.warn('spool not cleared', { error }));
}
