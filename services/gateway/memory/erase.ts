// Forgetting, on request and by age. The index and SQLite overwrite what they delete.
import type { Gateway } from '../gateway.ts';
import { clearTimer, DAY, setTimer } from '../store/timers.ts';
import type { Item } from './items.ts';
import { addJob, wakeJobs } from './jobs.ts';

const OBSERVATIONS_FOR = 90 * DAY;
const MOST_OBSERVATIONS = 5000;
/** Erasing from the index is slow, and no message should wait for it. */
const BATCH = 20;
const PAUSE_MS = 250;
const WIPE_RETRY_MS = 5000;

export function erase(gw: Gateway, { id, remote }: Item) {
  gw.db.run`DELETE FROM memories WHERE id = ${id}`;
  if (remote) addJob(gw, 'purge', remote);
}

/** The write-ahead log holds earlier copies of each page. While somebody reads the database, it has to wait. */
export function wipeLog(gw: Gateway) {
  setTimer(gw, 'wipe', '', Date.now() + WIPE_RETRY_MS);
  gw.afterCommit(() => {
    try {
      if (gw.emptyLog()) clearTimer(gw, 'wipe', '');
    } catch (error) {
      gw.log.warn('log not emptied', { error });
    }
  });
}

export function pruneMemory(gw: Gateway) {
  const { db } = gw;
  const crowded = db.get<Item>`SELECT channel, chat, sender FROM memories WHERE kind = 'observation'
    GROUP BY channel, chat, sender HAVING count(*) > ${MOST_OBSERVATIONS}`;
  const due = crowded
    ? db.all<Item>`SELECT * FROM memories WHERE channel = ${crowded.channel} AND chat = ${crowded.chat}
        AND sender = ${crowded.sender} AND kind = 'observation' ORDER BY id DESC LIMIT ${BATCH} OFFSET ${MOST_OBSERVATIONS}`
    : db.all<Item>`SELECT * FROM memories WHERE kind = 'observation' AND createdAt < ${Date.now() - OBSERVATIONS_FOR} LIMIT ${BATCH}`;
  for (const item of due) erase(gw, item);
  if (due.length) setTimer(gw, 'memory', '', Date.now() + PAUSE_MS);
  // The provider may have changed since these items were made.
  wakeJobs(gw);
}
