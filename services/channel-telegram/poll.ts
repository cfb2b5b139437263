// Fetches Telegram's updates by long polling. Asking for later updates confirms the earlier ones, so the next poll
// starts only after `handle` has resolved.
import type { Update } from 'grammy/types';
import { ChannelError, NO_ANSWER } from '../../shared/channel-kit/failure.ts';
import { backoffMs, wait } from '../../shared/channel-kit/wait.ts';
import { type BotApi, Refusal } from './api.ts';

const POLL_SECONDS = 30;
/** How long past its timeout a poll may run before the connection counts as dead, as after the laptop slept. */
const POLL_GRACE_MS = 5000;
/**
 * Telegram reports a conflict (409) when another program polls with the same token, but not on every poll. That program
 * counts as gone only after this long without a conflict.
 */
const CONFLICT_FREE_SECONDS = 10;
const MAX_CONFLICT_PAUSE_MS = 5000;
/** One or two conflicts are normal after a reconnect, when Telegram still holds our own previous poll open. */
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
  let offset: number | undefined;
  let isReachable = false;
  let failures = 0;
  let conflicts = 0;
  let lastConflictAt = 0;

  /** Reports a failure that lasts, and returns how long to wait before the next poll. */
  function handleFailure(error: ChannelError) {
    const code = error instanceof Refusal ? error.code : undefined;
    if (code === 409) {
      const hasWebhook = /webhook/i.test(error.message);
      lastConflictAt = Date.now();
      conflicts++;
      if (conflicts >= CONFLICTS_BEFORE_REPORT || hasWebhook)
        report({ state: hasWebhook ? 'webhook' : 'second-poller' });
      return Math.min(250 * 2 ** (conflicts - 1), MAX_CONFLICT_PAUSE_MS);
    }
    isReachable = false;
    if (code === 401 || code === 404) report({ state: 'bad-token' });
    else if (++failures >= FAILURES_BEFORE_REPORT || error.message === NO_ANSWER)
      report({ state: 'unreachable', reason: error.message });
    return error.failure.kind === 'rate-limited' ? error.failure.retryAfterMs : backoffMs(failures - 1);
  }

  function pollSeconds() {
    if (conflicts) return CONFLICT_FREE_SECONDS;
    // At the start and after a failure, a poll that returns at once confirms the connection without a long wait.
    return isReachable ? POLL_SECONDS : 0;
  }

  while (!signal.aborted) {
    const timeoutSeconds = pollSeconds();
    const limits = { signal, deadlineMs: Math.max(timeoutSeconds, CONFLICT_FREE_SECONDS) * 1000 + POLL_GRACE_MS };
    const updates = await api
      .call('getUpdates', { offset, timeout: timeoutSeconds, allowed_updates: UPDATE_TYPES }, limits)
      .catch(async (error) => {
        if (!(error instanceof ChannelError)) throw error;
        if (!signal.aborted) await wait(handleFailure(error), signal);
      });
    if (!updates) continue;
    isReachable = true;
    failures = 0;
    if (Date.now() - lastConflictAt >= CONFLICT_FREE_SECONDS * 1000) conflicts = 0;
    if (!conflicts) report({ state: 'polling' });
    await handle(updates);
    // Take the offset from this batch, not from the highest id ever seen: after an idle week, Telegram's ids can
    // restart at a lower number.
    const lastUpdate = updates.at(-1);
    offset = lastUpdate && lastUpdate.update_id + 1;
  }
}
