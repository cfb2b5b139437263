// Retries calls to a platform through outages and rate limits. When a chat's rate limit ends, urgent calls go first.
import type { Log } from '../runtime/log.ts';
import type { Address } from '../wire/channel.ts';
import { type Channel, PRIORITIES, type Priority } from './channel.ts';
import { failureOf } from './failure.ts';
import { backoffMs, wait } from './wait.ts';

/** How many server errors a call may get before it can be given up. With backoff, that takes about three minutes. */
const MAX_SERVER_ERRORS = 40;

/** The destination and priority of a call that writes to a chat. */
interface Delivery {
  to: Address;
  kind: Priority;
  signal?: AbortSignal;
}

/** A chat that is rate-limited, and the calls that wait for it. */
interface ChatPause {
  until: number;
  waiting: { rank: number; run(): Promise<unknown> }[];
}

/** Runs a call that reads from a platform. Retries through outages, and resolves to undefined if the platform refuses. */
export type TryRead = <Result>(call: () => Promise<Result>) => Promise<Result | undefined>;

export function createTryRead(log: Log): TryRead {
  const { retry } = createRetrier({}, log);
  return (call) =>
    retry(call).catch((error) => {
      if (!failureOf(error)) throw error;
      log.warn('not readable', { error: error.message });
      return undefined;
    });
}

export type Retrier = ReturnType<typeof createRetrier>;

export function createRetrier(channel: Pick<Channel, 'gate'>, log: Log) {
  const pausesByChat = new Map<string, ChatPause>();
  let deliveryCount = 0;
  let userActionCount = 0;

  /** Waits for the pause to end, and then runs the waiting calls one by one, the most urgent first. */
  async function runQueuedCalls(chatId: string, pause: ChatPause) {
    for (;;) {
      while (pause.until > performance.now()) await wait(pause.until - performance.now());
      const nextCall = pause.waiting.sort((first, second) => first.rank - second.rank).shift();
      if (!nextCall) break;
      await nextCall.run();
    }
    pausesByChat.delete(chatId);
  }

  function pauseChat(chatId: string, durationMs: number) {
    const pause = pausesByChat.get(chatId) ?? { until: 0, waiting: [] };
    pause.until = Math.max(pause.until, performance.now() + Math.max(durationMs, backoffMs(0)));
    if (pausesByChat.has(chatId)) return;
    pausesByChat.set(chatId, pause);
    void runQueuedCalls(chatId, pause);
  }

  /** Runs `attempt` at once, or queues it if the chat is paused. */
  function runWhenChatUnpaused<Result>({ to, kind }: Delivery, attempt: () => Promise<Result>) {
    const pause = pausesByChat.get(to.chat.id);
    if (!pause) return attempt();
    return new Promise<Result>((resolve, reject) => {
      async function runQueuedAttempt() {
        const completion = attempt().then(resolve, reject);
        // A slow preview must not hold up the calls behind it.
        if (kind !== 'preview') await completion;
      }
      pause.waiting.push({ rank: PRIORITIES.indexOf(kind), run: runQueuedAttempt });
    });
  }

  /** Retries `call` until it succeeds or fails for good. A rate limit delays only this call. */
  async function retry<Result>(call: () => Promise<Result>, signal?: AbortSignal): Promise<Result> {
    let serverErrorCount = 0;
    let deliveryCountAtFirstError = 0;
    let hasRetriedHeldCall = false;
    for (let failureCount = 0; ; failureCount++) {
      signal?.throwIfAborted();
      const [deliveryCountBeforeCall, userActionCountBeforeCall] = [deliveryCount, userActionCount];
      try {
        return await call();
      } catch (error) {
        const failure = failureOf(error);
        // `held` means that the bot may not write until the user writes first. If a user wrote during this call, the
        // block may have just lifted, so try once more.
        if (failure?.kind === 'held' && userActionCount > userActionCountBeforeCall && !hasRetriedHeldCall) {
          hasRetriedHeldCall = true;
          continue;
        }
        if (failure?.kind !== 'unreachable' && failure?.kind !== 'rate-limited') throw error;
        if (failure.kind === 'unreachable' && failure.answered) {
          if (serverErrorCount === 0) deliveryCountAtFirstError = deliveryCount;
          serverErrorCount++;
          // Give up if this call keeps failing while other messages are delivered. The platform is then up, so the call
          // itself is at fault, and more retries would block its chat.
          if (serverErrorCount > MAX_SERVER_ERRORS && deliveryCountBeforeCall > deliveryCountAtFirstError) throw error;
        }
        if (!failureCount) log.warn(failure.kind, { error: (error as Error).message });
        await wait(
          failure.kind === 'rate-limited' ? Math.max(failure.retryAfterMs, backoffMs(0)) : backoffMs(failureCount),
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
    /** Makes the call once. If the call is rate-limited, pauses the chat and resolves to undefined. */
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
        const outcome = await runWhenChatUnpaused(delivery, attempt);
        if (outcome) return outcome.result;
      }
    }, signal);
  }

  function noteUserAction() {
    userActionCount++;
  }

  return { retry, deliver, noteUserAction };
}
