// Erases memory items, when a user asks or when they are too old. The search index and SQLite both overwrite deleted
// text, so it cannot be recovered.

import type { Gateway } from '../../kernel/context.ts';
import { emptyWriteAheadLog } from '../../kernel/store/open.ts';
import { DAY } from '../../kernel/time.ts';
import { clearTimer } from '../../kernel/timers/store.ts';
import { setTimer } from '../../kernel/timers/timers.ts';
import { afterCommit } from '../../kernel/transactions/transactions.ts';
import { isSameOwner, ownersSharingWith } from './owners.ts';
import { orderMemoryServer } from './server.ts';
import type { MemoryItem, MemoryOwner } from './store.ts';
import { deleteItem, observationCountsByOwner, observationsBefore, oldestObservations } from './store.ts';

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

/** The next batch of observations to erase from someone who has too many. Undefined if nobody has. */
function excessObservations(gw: Gateway) {
  const counts = observationCountsByOwner(gw);
  const countOf = (owner: MemoryOwner) => counts.find((row) => isSameOwner(row, owner))?.count ?? 0;
  for (const row of counts) {
    const owners = ownersSharingWith(gw, row);
    const excess = owners.reduce((total, owner) => total + countOf(owner), 0) - MAX_OBSERVATIONS;
    if (excess > 0) return oldestObservations(gw, owners, Math.min(excess, ERASE_BATCH_SIZE));
  }
  return undefined;
}

export function eraseOldObservations(gw: Gateway) {
  const itemsToErase =
    excessObservations(gw) ?? observationsBefore(gw, Date.now() - OBSERVATION_LIFETIME_MS, ERASE_BATCH_SIZE);
  for (const item of itemsToErase) eraseItem(gw, item);
  if (itemsToErase.length) setTimer(gw, 'memory', '', Date.now() + ERASE_BATCH_PAUSE_MS);
}
