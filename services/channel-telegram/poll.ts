// Fetches Telegram's updates by long polling. Asking for later updates confirms the earlier ones, so the next poll
// starts only after `handle` has resolved.
import type { Update } from 'grammy/types';
import { ChannelError, NO_ANSWER } from '../../shared/channel-kit/failure.ts';
import { backoffMs, wait } from '../../shared/channel-kit/wait.ts';
import { type BotApi, Refusal } from './api.ts';

const POLL_TIMEOUT_SECONDS = 30;
/**
 * A poll that runs this much longer than its timeout is treated as a dead connection. Connections die like that when a
 * laptop sleeps.
 */
const POLL_GRACE_MS = 5000;
/**
 * Telegram reports a conflict (409) when another program polls with the same token, but not on every poll. That program
 * counts as gone only after this long without a conflict.
 */
const CONFLICT_FREE_SECONDS = 10;
const MAX_CONFLICT_PAUSE_MS = 5000;
/**
 * How many conflicts (HTTP 409) occur before the user is told. One or two are normal after a reconnect, while Telegram
 * still holds our previous poll open.
 */
const CONFLICTS_BEFORE_REPORT = 3;
const FAILURES_BEFORE_REPORT = 10;
const UPDATE_TYPES = ['message', 'edited_message', 'callback_query'] as const;

export type PollState =
  { state: 'polling' | 'second-poller' | 'webhook' | 'bad-token' } | { state: 'unreachable'; reason: string };

interface PollOptions {
  api: Pick<BotApi, 'call'>;
  signal: AbortSignal;
  handle(updates: Update[]): Promise<unknown>;
  report(state: PollState): void;
}

export async function poll({ api, signal, handle, report }: PollOptions) {
  let nextUpdateId: number | undefined;
  let isReachable = false;
  let failureCount = 0;
  let conflictCount = 0;
  let lastConflictAt = 0;

  /**
   * Handles a failed poll: reports the problem if it persists, and returns how many ms to wait before the next poll.
   */
  function handleFailure(error: ChannelError) {
    const errorCode = error instanceof Refusal ? error.code : undefined;
    if (errorCode === 409) {
      const hasWebhook = /webhook/i.test(error.message);
      lastConflictAt = Date.now();
      conflictCount++;
      if (conflictCount >= CONFLICTS_BEFORE_REPORT || hasWebhook)
        report({ state: hasWebhook ? 'webhook' : 'second-poller' });
      return Math.min(250 * 2 ** (conflictCount - 1), MAX_CONFLICT_PAUSE_MS);
    }
    isReachable = false;
    if (errorCode === 401 || errorCode === 404) report({ state: 'bad-token' });
    else if (++failureCount >= FAILURES_BEFORE_REPORT || error.message === NO_ANSWER)
      report({ state: 'unreachable', reason: error.message });
    return error.failure.kind === 'rate-limited' ? error.failure.retryAfterMs : backoffMs(failureCount - 1);
  }

  function nextPollTimeoutSeconds() {
    if (conflictCount) return CONFLICT_FREE_SECONDS;
    // At start-up and after a failure, poll with a timeout of 0. Telegram then answers at once, which shows quickly
    // that the connection works.
    return isReachable ? POLL_TIMEOUT_SECONDS : 0;
  }

  while (!signal.aborted) {
    const timeoutSeconds = nextPollTimeoutSeconds();
    const requestLimits = {
      signal,
      deadlineMs: Math.max(timeoutSeconds, CONFLICT_FREE_SECONDS) * 1000 + POLL_GRACE_MS,
    };
    const updates = await api
      .call(
        'getUpdates',
        { offset: nextUpdateId, timeout: timeoutSeconds, allowed_updates: UPDATE_TYPES },
        requestLimits,
      )
      .catch(async (error) => {
        if (!(error instanceof ChannelError)) throw error;
        if (!signal.aborted) await wait(handleFailure(error), signal);
      });
    if (!updates) continue;
    isReachable = true;
    failureCount = 0;
    if (Date.now() - lastConflictAt >= CONFLICT_FREE_SECONDS * 1000) conflictCount = 0;
    if (!conflictCount) report({ state: 'polling' });
    await handle(updates);
    // Take the offset from this batch, not from the highest id ever seen: after an idle week, Telegram's ids can
    // restart at a lower number.
    const lastUpdate = updates.at(-1);
    nextUpdateId = lastUpdate && lastUpdate.update_id + 1;
  }
}
