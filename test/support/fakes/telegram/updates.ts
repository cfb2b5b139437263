// The queue behind getUpdates.
import { now } from '../../until.ts';
import type { Params } from './params.ts';
import { Refusal } from './refusal.ts';

export const CONFLICT = new Refusal(
  409,
  'Conflict: terminated by other getUpdates request; make sure that only one bot instance is running',
);

export function createUpdates() {
  let queue: { update_id: number }[] = [];
  let allowed: string[] = [];
  let lastId = 1000;
  let wake: ((error?: Refusal) => void) | undefined;
  let stalled = false;
  const webhook = { url: '' };

  const nextUpdate = (seconds: number) =>
    new Promise<void>((resolve, reject) => {
      const timer = setTimeout(() => wake?.(), seconds * 1000).unref();
      wake = (error) => {
        clearTimeout(timer);
        wake = undefined;
        if (stalled) stalled = false;
        else if (error) reject(error);
        else resolve();
      };
    });

  return {
    /** While its `url` is set, nobody can poll. */
    webhook,
    async poll({ offset = 0, limit, timeout, allowed_updates }: Params) {
      if (webhook.url) throw new Refusal(409, "Conflict: can't use getUpdates method while webhook is active");
      wake?.(CONFLICT);
      allowed = allowed_updates ?? allowed;
      const from = Number(offset);
      queue = from < 0 ? queue.slice(from) : queue.filter(({ update_id }) => update_id >= from);
      if (!queue.length && Number(timeout) > 0) await nextUpdate(Math.min(Number(timeout), 50));
      return queue.slice(0, Math.min(Number(limit) || 100, 100));
    },
    /** Queues an update of any type. Returns the time of sending. */
    push(type: string, payload: object) {
      const t = now();
      if (allowed.length && !allowed.includes(type)) return t;
      queue.push({ update_id: ++lastId, [type]: payload });
      wake?.();
      return t;
    },
    /** The update types that the last poll chose. Empty means the default types. */
    allowed: () => allowed,
    /** How many updates the bot has not confirmed. */
    pending: () => queue.length,
    polling: () => wake !== undefined,
    drop: () => queue.splice(0),
    /** Ends the open poll with an error. */
    interrupt: (error: Refusal) => wake?.(error),
    /** The open poll, or else the next that waits, is never answered: a connection that died while the laptop slept. */
    stall() {
      stalled = true;
    },
    /** After an idle week Telegram picks the next id at random, which may be lower. */
    renumber(nextId: number) {
      lastId = nextId - 1;
    },
  };
}
export type Updates = ReturnType<typeof createUpdates>;
