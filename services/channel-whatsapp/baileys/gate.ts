// The rate limiter for every write to WhatsApp. A number that sends faster than a person could risks a ban.
import { randomInt } from 'node:crypto';
import { readRecord, writeAtomically } from '../../../shared/base/files.ts';
import { PRIORITIES, type Priority } from '../../../shared/channel-kit/channel.ts';

const MAX_WRITES_PER_WINDOW = 12;
const WINDOW_MS = 60_000;
const GAP_MS = { min: 1200, max: 3500 };
export const PROGRESS_EVERY_MS = 30_000;
/** How long a task runs before its progress is shown. Any write delays the next, so quick tasks show none. */
const FIRST_PROGRESS_DELAY_MS = 5000;

/** The rate limiter's state. It is saved to disk, so that a restart does not reset the limit. */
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
  const waiters = new Set<Waiter>();
  let timer: NodeJS.Timeout | undefined;
  let isConnected = false;
  let isWriting = false;
  let hasJustGranted = false;
  let lastKind: Priority | undefined;

  function recordWrite(earlierWrites: number[]) {
    state.writes = [...earlierWrites, Date.now()].slice(-MAX_WRITES_PER_WINDOW);
    if (lastKind === 'preview') state.progressAt = Date.now();
    writeAtomically(path, JSON.stringify(state), { flush: false });
  }

  function dueAt({ kind, since }: Waiter) {
    const { writes, gap, progressAt } = state;
    const earliestWriteAt = Math.max(
      (writes.at(-1) ?? 0) + gap,
      (writes.at(-MAX_WRITES_PER_WINDOW) ?? 0) + WINDOW_MS + 1,
    );
    return kind === 'preview'
      ? Math.max(earliestWriteAt, progressAt + PROGRESS_EVERY_MS, since + FIRST_PROGRESS_DELAY_MS)
      : earliestWriteAt;
  }

  function grantNextTurn() {
    clearTimeout(timer);
    if (!isConnected || isWriting || hasJustGranted || !waiters.size) return;
    const now = Date.now();
    // If the clock was set back, times in the future would block every write until it caught up.
    state.writes = state.writes.map((writtenAt) => Math.min(writtenAt, now));
    state.progressAt = Math.min(state.progressAt, now);
    const queue = [...waiters].sort(
      (first, second) => PRIORITIES.indexOf(first.kind) - PRIORITIES.indexOf(second.kind),
    );
    const nextWaiter = queue.find((waiter) => dueAt(waiter) <= now);
    if (!nextWaiter) {
      timer = setTimeout(grantNextTurn, Math.min(...queue.map(dueAt)) - now);
      return;
    }
    waiters.delete(nextWaiter);
    lastKind = nextWaiter.kind;
    state.gap = randomInt(GAP_MS.min, GAP_MS.max + 1);
    recordWrite(state.writes);
    // Grant no other turn until the caller has started its write, later in this pass of the event loop. Otherwise, if
    // the process stalled here, two writes could go out with no pause between them.
    hasJustGranted = true;
    setImmediate(() => {
      hasJustGranted = false;
      grantNextTurn();
    });
    nextWaiter.grant();
  }

  return {
    /** Resolves when the caller may make one write. */
    turn: ({ kind, signal }: { kind: Priority; signal?: AbortSignal }) =>
      new Promise<void>((resolve, reject) => {
        const onAbort = () => {
          waiters.delete(waiter);
          reject(signal?.reason);
        };
        const grant = () => {
          signal?.removeEventListener('abort', onAbort);
          resolve();
        };
        const waiter = { kind, since: Date.now(), grant };
        signal?.addEventListener('abort', onAbort);
        waiters.add(waiter);
        grantNextTurn();
      }),

    /**
     * Runs a write that `turn` has allowed. Records the time at which it ends, since it may reach WhatsApp only then.
     */
    async write<Result>(call: () => Promise<Result>) {
      isWriting = true;
      try {
        return await call();
      } finally {
        isWriting = false;
        recordWrite(state.writes.slice(0, -1));
        grantNextTurn();
      }
    },

    /**
     * Tells the limiter whether WhatsApp is connected. Writes are allowed only while it is, so that no turn is wasted.
     */
    setOpen(connected: boolean) {
      isConnected = connected;
      grantNextTurn();
    },
  };
}
export type Gate = ReturnType<typeof createGate>;
