// The rate limiter for every write to WhatsApp. A number that sends faster than a person could risks a ban.
import { randomInt } from 'node:crypto';
import { readRecord, writeAtomically } from '../../../shared/base/files.ts';
import { PRIORITIES, type Priority } from '../../../shared/channel-kit/channel.ts';

const MAX_WRITES_PER_WINDOW = 12;
const WINDOW_MS = 60_000;
const GAP_MS = { min: 1200, max: 3500 };
export const PROGRESS_EVERY_MS = 30_000;
/** A progress message delays the next message by one gap, so a task that ends this quickly shows no progress. */
const PROGRESS_AFTER_MS = 5000;

/** Saved to disk, so that a restart does not reset the limit. */
interface RateState {
  /** The times of the latest writes, oldest first. */
  writes: number[];
  /** The random pause before the next write, in ms. */
  gap: number;
  progressAt: number;
}

interface Waiter {
  kind: Priority;
  since: number;
  grant(): void;
}

export function createGate(path: string) {
  const state = readRecord<RateState>(path) ?? { writes: [], gap: 0, progressAt: 0 };
  const waiting = new Set<Waiter>();
  let timer: NodeJS.Timeout | undefined;
  let open = false;
  let writing = false;
  let justGranted = false;
  let lastKind: Priority | undefined;

  function recordWrite(earlierWrites: number[]) {
    state.writes = [...earlierWrites, Date.now()].slice(-MAX_WRITES_PER_WINDOW);
    if (lastKind === 'preview') state.progressAt = Date.now();
    writeAtomically(path, JSON.stringify(state), { flush: false });
  }

  function dueAt({ kind, since }: Waiter) {
    const { writes, gap, progressAt } = state;
    const due = Math.max((writes.at(-1) ?? 0) + gap, (writes.at(-MAX_WRITES_PER_WINDOW) ?? 0) + WINDOW_MS + 1);
    return kind === 'preview' ? Math.max(due, progressAt + PROGRESS_EVERY_MS, since + PROGRESS_AFTER_MS) : due;
  }

  function grantNextTurn() {
    clearTimeout(timer);
    if (!open || writing || justGranted || !waiting.size) return;
    const now = Date.now();
    // If the clock was set back, times in the future would block every write until it caught up.
    state.writes = state.writes.map((at) => Math.min(at, now));
    state.progressAt = Math.min(state.progressAt, now);
    const queue = [...waiting].sort((a, b) => PRIORITIES.indexOf(a.kind) - PRIORITIES.indexOf(b.kind));
    const next = queue.find((waiter) => dueAt(waiter) <= now);
    if (!next) {
      timer = setTimeout(grantNextTurn, Math.min(...queue.map(dueAt)) - now);
      return;
    }
    waiting.delete(next);
    lastKind = next.kind;
    state.gap = randomInt(GAP_MS.min, GAP_MS.max + 1);
    recordWrite(state.writes);
    // Grant no other turn in this pass of the event loop, in which the caller starts its write. Otherwise a stall
    // before that write would be counted as the gap after it.
    justGranted = true;
    setImmediate(() => {
      justGranted = false;
      grantNextTurn();
    });
    next.grant();
  }

  return {
    /** Resolves when the caller may make one write. */
    turn: ({ kind, signal }: { kind: Priority; signal?: AbortSignal }) =>
      new Promise<void>((resolve, reject) => {
        const onAbort = () => {
          waiting.delete(waiter);
          reject(signal?.reason);
        };
        const grant = () => {
          signal?.removeEventListener('abort', onAbort);
          resolve();
        };
        const waiter = { kind, since: Date.now(), grant };
        signal?.addEventListener('abort', onAbort);
        waiting.add(waiter);
        grantNextTurn();
      }),

    /** Runs a write after `turn`. Its end is recorded as its time, since a slow write may reach WhatsApp only then. */
    async write<T>(call: () => Promise<T>) {
      writing = true;
      try {
        return await call();
      } finally {
        writing = false;
        recordWrite(state.writes.slice(0, -1));
        grantNextTurn();
      }
    },

    /** Turns are granted only while there is a connection, so that none is wasted. */
    setOpen(connected: boolean) {
      open = connected;
      grantNextTurn();
    },
  };
}
export type Gate = ReturnType<typeof createGate>;
