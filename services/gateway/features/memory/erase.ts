// Erases memory items, when a user asks or when they are too old. The search index and SQLite both overwrite deleted
// text, so it cannot be recovered.

import type { Gateway } from '../../kernel/context.ts';
import { emptyWriteAheadLog } from '../../kernel/store/open.ts';
import { DAY } from '../../kernel/time.ts';
import { clearTimer } from '../../kernel/timers/store.ts';
import { setTimer } from '../../kernel/timers/timers.ts';
import { afterCommit } from '../../kernel/transactions/transactions.ts';
import { orderMemoryServer } from './server.ts';
import type { MemoryItem } from './store.ts';
import { deleteItem, newestItems, observationsBefore, ownerWithMoreObservationsThan } from './store.ts';

const OBSERVATION_LIFETIME_MS = 90 * DAY;
const MAX_OBSERVATIONS = 5000;
/**
 * How many items are erased at a time. Erasing from the search index is slow, so a large batch would delay chat
 * messages.
 */
const ERASE_BATCH_SIZE = 20;
const ERASE_BATCH_PAUSE_MS = 250;
const LOG_WIPE_RETRY_MS = 5000;

export function eraseItem(gw: Gateway, { id, remote }: MemoryItem) {
  deleteItem(gw, id);
  if (remote) orderMemoryServer(gw, { type: 'memory.erase', remote });
}

/**
 * Empties SQLite's write-ahead log, which still holds copies of erased text. If a reader blocks this, a timer tries
 * again.
 */
export function wipeWriteAheadLog(gw: Gateway) {
  setTimer(gw, 'wipe', '', Date.now() + LOG_WIPE_RETRY_MS);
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
  const itemsToErase = ownerOverLimit
    ? newestItems(gw, ownerOverLimit, 'observation', ERASE_BATCH_SIZE, MAX_OBSERVATIONS)
    : observationsBefore(gw, Date.now() - OBSERVATION_LIFETIME_MS, ERASE_BATCH_SIZE);
  for (const item of itemsToErase) eraseItem(gw, item);
  if (itemsToErase.length) setTimer(gw, 'memory', '', Date.now() + ERASE_BATCH_PAUSE_MS);
}
