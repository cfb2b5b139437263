// Retries calls to a platform through outages and rate limits. When a chat's rate limit ends, urgent calls go first.
import type { Log } from '../runtime/log.ts';
import type { Address } from '../wire/channel.ts';
import { type Channel, PRIORITIES, type Priority } from './channel.ts';
import { failureOf } from './failure.ts';
import { backoffMs, wait } from './wait.ts';

/** With backoff, this many attempts take about three minutes. */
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
  let deliveries = 0;
  let userActions = 0;

  /** Waits for the pause to end, and then runs the waiting calls one by one, the most urgent first. */
  async function drain(chat: string, pause: Pause) {
    for (;;) {
      while (pause.until > performance.now()) await wait(pause.until - performance.now());
      const next = pause.waiting.sort((a, b) => a.rank - b.rank).shift();
      if (!next) break;
      await next.run();
    }
    pauses.delete(chat);
  }

  function pauseChat(chat: string, ms: number) {
    const pause = pauses.get(chat) ?? { until: 0, waiting: [] };
    pause.until = Math.max(pause.until, performance.now() + Math.max(ms, backoffMs(0)));
    if (pauses.has(chat)) return;
    pauses.set(chat, pause);
    void drain(chat, pause);
  }

  /** Runs `attempt` at once, or queues it if the chat is paused. */
  function whenUnpaused<T>({ to, kind }: Delivery, attempt: () => Promise<T>) {
    const pause = pauses.get(to.chat.id);
    if (!pause) return attempt();
    return new Promise<T>((resolve, reject) => {
      async function run() {
        const attempted = attempt().then(resolve, reject);
        // A slow preview must not hold up the calls behind it.
        if (kind !== 'preview') await attempted;
      }
      pause.waiting.push({ rank: PRIORITIES.indexOf(kind), run });
    });
  }

  /** Retries `call` until it succeeds or fails for good. A rate limit delays only this call. */
  async function retry<T>(call: () => Promise<T>, signal?: AbortSignal): Promise<T> {
    let serverErrors = 0;
    let deliveriesAtFirstError = 0;
    let retriedHold = false;
    for (let failures = 0; ; failures++) {
      signal?.throwIfAborted();
      const [deliveriesBefore, userActionsBefore] = [deliveries, userActions];
      try {
        return await call();
      } catch (error) {
        const failure = failureOf(error);
        // A hold ends when the user writes. Someone wrote during this call, so one more attempt may succeed.
        if (failure?.kind === 'held' && userActions > userActionsBefore && !retriedHold) {
          retriedHold = true;
          continue;
        }
        if (failure?.kind !== 'unreachable' && failure?.kind !== 'rate-limited') throw error;
        if (failure.kind === 'unreachable' && failure.answered) {
          if (serverErrors === 0) deliveriesAtFirstError = deliveries;
          serverErrors++;
          // Other messages get through, so this is not an outage, and retrying would block the conversation for ever.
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

  /** Like `retry`, for a call that writes to a chat. A rate limit pauses the whole chat, unless it hit a preview. */
  function deliver<T>(delivery: Delivery, call: () => Promise<T>, { gated = true } = {}) {
    const { to, kind, signal } = delivery;
    /** Resolves to undefined if a rate limit has paused the chat. */
    async function attempt(): Promise<{ result: T } | undefined> {
      signal?.throwIfAborted();
      if (gated && channel.gate) await channel.gate(delivery);
      signal?.throwIfAborted();
      try {
        const result = await call();
        if (kind !== 'preview') deliveries++;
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
        const done = await whenUnpaused(delivery, attempt);
        if (done) return done.result;
      }
    }, signal);
  }

  function noteUserAction() {
    userActions++;
  }

  return { retry, deliver, noteUserAction };
}
