// Long polling. An update is confirmed, by asking for those after it, only once `handle` has resolved.
import type { Update } from 'grammy/types';
import { ChannelError, NO_ANSWER } from '../../shared/channel-kit/failure.ts';
import { backoffMs, wait } from '../../shared/channel-kit/wait.ts';
import { type BotApi, Refusal } from './api.ts';

const POLL_SECONDS = 30;
/** A poll that takes this much longer than it should is on a dead connection, as after the laptop slept. */
const OVERDUE_MS = 5000;
/** A second poller lets some of our polls through. It is gone once one of them has lasted this long. */
const CALM_SECONDS = 10;
const MAX_CONFLICT_PAUSE_MS = 5000;
/** Our own last poll, still open at Telegram after a reconnect, can cause one or two conflicts. */
const LASTING_CONFLICTS = 3;
const LASTING_FAILURES = 10;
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
  let proven = false;
  let failures = 0;
  let conflicts = 0;
  let conflictAt = 0;

  /** How long to wait before the next poll. */
  function diagnose(error: ChannelError) {
    const code = error instanceof Refusal ? error.code : undefined;
    if (code === 409) {
      const webhook = /webhook/i.test(error.message);
      conflictAt = Date.now();
      if (++conflicts >= LASTING_CONFLICTS || webhook) report({ state: webhook ? 'webhook' : 'second-poller' });
      return Math.min(250 * 2 ** (conflicts - 1), MAX_CONFLICT_PAUSE_MS);
    }
    proven = false;
    if (code === 401 || code === 404) report({ state: 'bad-token' });
    else if (++failures >= LASTING_FAILURES || error.message === NO_ANSWER)
      report({ state: 'unreachable', reason: error.message });
    return error.failure.kind === 'rate-limited' ? error.failure.retryAfterMs : backoffMs(failures - 1);
  }

  while (!signal.aborted) {
    // A poll that returns at once shows that all is well without waiting for a message.
    const timeout = conflicts ? CALM_SECONDS : proven ? POLL_SECONDS : 0;
    const limits = { signal, deadlineMs: Math.max(timeout, CALM_SECONDS) * 1000 + OVERDUE_MS };
    const updates = await api
      .call('getUpdates', { offset, timeout, allowed_updates: UPDATES }, limits)
      .catch(async (error) => {
        if (!(error instanceof ChannelError)) throw error;
        if (!signal.aborted) await wait(diagnose(error), signal);
      });
    if (!updates) continue;
    proven = true;
    failures = 0;
    if (Date.now() - conflictAt >= CALM_SECONDS * 1000) conflicts = 0;
    if (!conflicts) report({ state: 'polling' });
    await handle(updates);
    // No high-water mark is kept: after an idle week, Telegram's next id can be a lower one.
    const last = updates.at(-1);
    offset = last && last.update_id + 1;
  }
}
