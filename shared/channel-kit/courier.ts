// Gets a call through: waits out outages and rate limits, and lets the most urgent go first when a chat reopens.
import type { Log } from '../runtime/log.ts';
import type { Address } from '../wire/channel.ts';
import { type Channel, PRIORITIES, type Priority } from './channel.ts';
import { failureOf } from './failure.ts';
import { backoffMs, wait } from './wait.ts';

/** About three minutes' worth. */
const MOST_FAULTS = 40;

interface Turn {
  to: Address;
  kind: Priority;
  signal?: AbortSignal;
}

interface Pause {
  until: number;
  waiting: { rank: number; go(): Promise<unknown> | undefined }[];
}

export type Courier = ReturnType<typeof createCourier>;

export function createCourier(channel: Pick<Channel, 'gate'>, log: Log) {
  const pauses = new Map<string, Pause>();
  let delivered = 0;
  let heard = 0;

  async function reopen(chat: string, pause: Pause) {
    for (;;) {
      while (pause.until > performance.now()) await wait(pause.until - performance.now());
      const next = pause.waiting.sort((a, b) => a.rank - b.rank).shift();
      if (!next) return pauses.delete(chat);
      await next.go();
    }
  }

  function pauseChat(chat: string, ms: number) {
    const pause = pauses.get(chat) ?? { until: 0, waiting: [] };
    pause.until = Math.max(pause.until, performance.now() + Math.max(ms, backoffMs(0)));
    if (pauses.has(chat)) return;
    pauses.set(chat, pause);
    void reopen(chat, pause);
  }

  /** At once, unless the chat is paused. */
  function inTurn<T>({ to, kind }: Turn, attempt: () => Promise<T>) {
    const pause = pauses.get(to.chat.id);
    if (!pause) return attempt();
    return new Promise<T>((resolve, reject) => {
      const go = () => {
        const attempted = attempt().then(resolve, reject);
        return kind === 'preview' ? undefined : attempted;
      };
      pause.waiting.push({ rank: PRIORITIES.indexOf(kind), go });
    });
  }

  /** For a call that is no message. A rate limit that it meets holds up nothing else. */
  async function persist<T>(call: () => Promise<T>, signal?: AbortSignal): Promise<T> {
    let faults = 0;
    let deliveredAtFirstFault = 0;
    let overtaken = 0;
    for (let failures = 0; ; failures++) {
      signal?.throwIfAborted();
      const [deliveredBefore, heardBefore] = [delivered, heard];
      try {
        return await call();
      } catch (error) {
        const failure = failureOf(error);
        // A hold lasts until the user writes, which they may just have done. It may also have been anyone else.
        if (failure?.kind === 'held' && heard > heardBefore && !overtaken++) continue;
        if (failure?.kind !== 'unreachable' && failure?.kind !== 'rate-limited') throw error;
        if (failure.kind === 'unreachable' && failure.answered) {
          if (!faults++) deliveredAtFirstFault = delivered;
          // It is no outage, so this call would block its conversation for ever.
          if (faults > MOST_FAULTS && deliveredBefore > deliveredAtFirstFault) throw error;
        }
        if (!failures) log.warn(failure.kind, { error: (error as Error).message });
        await wait(
          failure.kind === 'rate-limited' ? Math.max(failure.retryAfterMs, backoffMs(0)) : backoffMs(failures),
          signal,
        );
      }
    }
  }

  /** For a call that writes to a chat. A rate limit pauses that chat, unless only a preview met it. */
  function deliver<T>(turn: Turn, call: () => Promise<T>, { gated = true } = {}) {
    async function attempt(): Promise<{ result: T } | undefined> {
      turn.signal?.throwIfAborted();
      if (gated && channel.gate) await channel.gate(turn);
      turn.signal?.throwIfAborted();
      try {
        const result = await call();
        if (turn.kind !== 'preview') delivered++;
        return { result };
      } catch (error) {
        const failure = failureOf(error);
        if (failure?.kind !== 'rate-limited' || turn.kind === 'preview') throw error;
        log.warn('rate-limited', { chat: turn.to.chat.id, ms: failure.retryAfterMs });
        pauseChat(turn.to.chat.id, failure.retryAfterMs);
      }
    }
    return persist(async () => {
      for (;;) {
        const done = await inTurn(turn, attempt);
        if (done) return done.result;
      }
    }, turn.signal);
  }

  return { persist, deliver, noteHeard: () => void heard++ };
}
