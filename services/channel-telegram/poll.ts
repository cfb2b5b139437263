// Long polling. An update is confirmed, by asking for those after it, only once `handle` has resolved.
import type { Update } from 'grammy/types';
import { ChannelError, NO_ANSWER } from '../../shared/channel-kit/failure.ts';
import { backoffMs, wait } from '../../shared/channel-kit/wait.ts';
import { type BotApi, Refusal } from './api.ts';

const POLL_SECONDS = 30;
/** A poll that takes this much longer than it should is on a dead connection, as after the laptop slept. */
const OVERDUE_MS = 5000;
/** Some polls succeed even beside a second poller. That poller counts as gone after this long with no conflict. */
const CONFLICT_FREE_SECONDS = 10;
const MAX_CONFLICT_PAUSE_MS = 5000;
/** Our own last poll, still open at Telegram after a reconnect, can cause one or two conflicts. */
const CONFLICTS_BEFORE_REPORT = 3;
const FAILURES_BEFORE_REPORT = 10;
const UPDATES = ['message', 'edited_message', 'callback_query'] as const;

export type PollState =
  { state: 'polling' | 'second-poller' | 'webhook' | 'bad-token' } | { state: 'unreachable'; reason: string };

interface Poller {
  api: Pick<BotApi, 'call'>;
  signal: AbortSignal;
  handle(updates: Update[]): Promise<unknown>;
  report(state: PollState): void;
}

export async function poll({ api, signal, handle, report }: Poller) {
  let offset: number | undefined;
  let reachable = false;
  let failures = 0;
  let conflicts = 0;
  let conflictAt = 0;

  /** Reports a failure that lasts, and returns how long to wait before the next poll. */
  function handleFailure(error: ChannelError) {
    const code = error instanceof Refusal ? error.code : undefined;
    if (code === 409) {
      const webhook = /webhook/i.test(error.message);
      conflictAt = Date.now();
      conflicts++;
      if (conflicts >= CONFLICTS_BEFORE_REPORT || webhook) report({ state: webhook ? 'webhook' : 'second-poller' });
      return Math.min(250 * 2 ** (conflicts - 1), MAX_CONFLICT_PAUSE_MS);
    }
    reachable = false;
    if (code === 401 || code === 404) report({ state: 'bad-token' });
    else if (++failures >= FAILURES_BEFORE_REPORT || error.message === NO_ANSWER)
      report({ state: 'unreachable', reason: error.message });
    return error.failure.kind === 'rate-limited' ? error.failure.retryAfterMs : backoffMs(failures - 1);
  }

  function pollSeconds() {
    if (conflicts) return CONFLICT_FREE_SECONDS;
    // At the start and after a failure, a poll that returns at once confirms the connection without a long wait.
    return reachable ? POLL_SECONDS : 0;
  }

  while (!signal.aborted) {
    const timeout = pollSeconds();
    const limits = { signal, deadlineMs: Math.max(timeout, CONFLICT_FREE_SECONDS) * 1000 + OVERDUE_MS };
    const updates = await api
      .call('getUpdates', { offset, timeout, allowed_updates: UPDATES }, limits)
      .catch(async (error) => {
        if (!(error instanceof ChannelError)) throw error;
        if (!signal.aborted) await wait(handleFailure(error), signal);
      });
    if (!updates) continue;
    reachable = true;
    failures = 0;
    if (Date.now() - conflictAt >= CONFLICT_FREE_SECONDS * 1000) conflicts = 0;
    if (!conflicts) report({ state: 'polling' });
    await handle(updates);
    // No high-water mark is kept: after an idle week, Telegram's next id can be a lower one.
    const last = updates.at(-1);
    offset = last && last.update_id + 1;
  }
}
