// Retries calls to a platform through outages and rate limits. When a chat's rate limit ends, urgent calls go first.
import type { Log } from '../runtime/log.ts';
import type { Address } from '../wire/channel.ts';
import { type Channel, PRIORITIES, type Priority } from './channel.ts';
import { failureOf } from './failure.ts';
import { backoffMs, wait } from './wait.ts';

/** How many server errors a call may get before it can be given up. With backoff, that takes about three minutes. */
const MAX_SERVER_ERRORS = 40;

interface Delivery {
  to: Address;
  kind: Priority;
  signal?: AbortSignal;
}

/** A chat that is rate-limited, and the calls that wait for it. */
interface Pause {
  until: number;
  waiting: { rank: number; run(): Promise<unknown> }[];
}

export type Retrier = ReturnType<typeof createRetrier>;

export function createRetrier(channel: Pick<Channel, 'gate'>, log: Log) {
  const pauses = new Map<string, Pause>();
  let deliveryCount = 0;
  let userActionCount = 0;

  /** Waits for the pause to end, and then runs the waiting calls one by one, the most urgent first. */
  async function runQueuedCalls(chat: string, pause: Pause) {
    for (;;) {
      while (pause.until > performance.now()) await wait(pause.until - performance.now());
      const nextCall = pause.waiting.sort((first, second) => first.rank - second.rank).shift();
      if (!nextCall) break;
      await nextCall.run();
    }
    pauses.delete(chat);
  }

  function pauseChat(chat: string, durationMs: number) {
    const pause = pauses.get(chat) ?? { until: 0, waiting: [] };
    pause.until = Math.max(pause.until, performance.now() + Math.max(durationMs, backoffMs(0)));
    if (pauses.has(chat)) return;
    pauses.set(chat, pause);
    void runQueuedCalls(chat, pause);
  }

  /** Runs `attempt` at once, or queues it if the chat is paused. */
  function whenUnpaused<Result>({ to, kind }: Delivery, attempt: () => Promise<Result>) {
    const pause = pauses.get(to.chat.id);
    if (!pause) return attempt();
    return new Promise<Result>((resolve, reject) => {
      async function run() {
        const completion = attempt().then(resolve, reject);
        // A slow preview must not hold up the calls behind it.
        if (kind !== 'preview') await completion;
      }
      pause.waiting.push({ rank: PRIORITIES.indexOf(kind), run });
    });
  }

  /** Retries `call` until it succeeds or fails for good. A rate limit delays only this call. */
  async function retry<Result>(call: () => Promise<Result>, signal?: AbortSignal): Promise<Result> {
    let serverErrors = 0;
    let deliveriesAtFirstError = 0;
    let hasRetriedHeldCall = false;
    for (let failures = 0; ; failures++) {
      signal?.throwIfAborted();
      const [deliveriesBefore, userActionsBefore] = [deliveryCount, userActionCount];
      try {
        return await call();
      } catch (error) {
        const failure = failureOf(error);
        // `held` means that the bot may not write until the user does. A user wrote during this call, so try once more.
        if (failure?.kind === 'held' && userActionCount > userActionsBefore && !hasRetriedHeldCall) {
          hasRetriedHeldCall = true;
          continue;
        }
        if (failure?.kind !== 'unreachable' && failure?.kind !== 'rate-limited') throw error;
        if (failure.kind === 'unreachable' && failure.answered) {
          if (serverErrors === 0) deliveriesAtFirstError = deliveryCount;
          serverErrors++;
          // Give up if other messages get through meanwhile: the fault is in this call, which would block its chat.
          if (serverErrors > MAX_SERVER_ERRORS && deliveriesBefore > deliveriesAtFirstError) throw error;
        }
        if (!failures) log.warn(failure.kind, { error: (error as Error).message });
        await wait(
          failure.kind === 'rate-limited' ? Math.max(failure.retryAfterMs, backoffMs(0)) : backoffMs(failures),
          signal,
        );
      }
    }
  }

  /**
   * Like `retry`, for a call that writes to a chat. If the call is rate-limited, all calls to that chat pause. A
   * rate-limited preview delays only itself.
   */
  function deliver<Result>(delivery: Delivery, call: () => Promise<Result>, { gated: usesRateLimiter = true } = {}) {
    const { to, kind, signal } = delivery;
    /** Resolves to undefined if a rate limit has paused the chat. */
    async function attempt(): Promise<{ result: Result } | undefined> {
      signal?.throwIfAborted();
      if (usesRateLimiter && channel.gate) await channel.gate(delivery);
      signal?.throwIfAborted();
      try {
        const result = await call();
        if (kind !== 'preview') deliveryCount++;
        return { result };
      } catch (error) {
        const failure = failureOf(error);
        if (failure?.kind !== 'rate-limited' || kind === 'preview') throw error;
        log.warn('rate-limited', { chat: to.chat.id, ms: failure.retryAfterMs });
        pauseChat(to.chat.id, failure.retryAfterMs);
      }
    }
    return retry(async () => {
      for (;;) {
        const outcome = await whenUnpaused(delivery, attempt);
        if (outcome) return outcome.result;
      }
    }, signal);
  }

  function noteUserAction() {
    userActionCount++;
  }

  return { retry, deliver, noteUserAction };
}
