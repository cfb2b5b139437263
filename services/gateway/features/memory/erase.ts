// Erases items, on request and by age. Both the search index and SQLite overwrite what they delete.

import type { Gateway } from '../../kernel/context.ts';
import { emptyWriteAheadLog } from '../../kernel/store/open.ts';
import { DAY } from '../../kernel/time.ts';
import { clearTimer } from '../../kernel/timers/store.ts';
import { setTimer } from '../../kernel/timers/timers.ts';
import { afterCommit } from '../../kernel/transactions/transactions.ts';
import { orderServer } from './server.ts';
import type { MemoryItem } from './store.ts';
import { deleteItem, newestItems, observationsBefore, ownerWithMoreObservationsThan } from './store.ts';

const OBSERVATION_LIFETIME_MS = 90 * DAY;
const MAX_OBSERVATIONS = 5000;
/** Erasing from the search index is slow. Small batches keep it from delaying chat messages. */
const BATCH_SIZE = 20;
const BATCH_PAUSE_MS = 250;
const WIPE_RETRY_MS = 5000;

export function erase(gw: Gateway, { id, remote }: MemoryItem) {
  deleteItem(gw, id);
  if (remote) orderServer(gw, { type: 'memory.erase', remote });
}

/** Empties the write-ahead log, which still holds copies of erased text. A timer retries while a reader blocks that. */
export function wipeWriteAheadLog(gw: Gateway) {
  setTimer(gw, 'wipe', '', Date.now() + WIPE_RETRY_MS);
  afterCommit(gw, () => {
    try {
      if (emptyWriteAheadLog(gw)) clearTimer(gw, 'wipe', '');
    } catch (error) {
      gw.log.warn('log not emptied', { error });
    }
  });
}

export function eraseOldObservations(gw: Gateway) {
  const ownerOverLimit = ownerWithMoreObservationsThan(gw, MAX_OBSERVATIONS);
  const batch = ownerOverLimit
    ? newestItems(gw, ownerOverLimit, 'observation', BATCH_SIZE, MAX_OBSERVATIONS)
    : observationsBefore(gw, Date.now() - OBSERVATION_LIFETIME_MS, BATCH_SIZE);
  for (const item of batch) erase(gw, item);
  if (batch.length) setTimer(gw, 'memory', '', Date.now() + BATCH_PAUSE_MS);
}
