// The rate limiter for every write to WhatsApp. A number that sends faster than a person could risks a ban.
import { randomInt } from 'node:crypto';
import { readJsonFile, writeAtomically } from '../../../shared/base/files.ts';
import { PRIORITIES, type Priority } from '../../../shared/channel-kit/channel.ts';

const MAX_WRITES_PER_WINDOW = 12;
const RATE_WINDOW_MS = 60_000;
const PAUSE_BETWEEN_WRITES_MS = { min: 1200, max: 3500 };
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

interface WaitingWrite {
  kind: Priority;
  since: number;
  grant(): void;
}

export function createGate(path: string) {
  const state = readJsonFile<RateState>(path) ?? { writes: [], gap: 0, progressAt: 0 };
  const waiters = new Set<WaitingWrite>();
  let timer: NodeJS.Timeout | undefined;
  let isConnected = false;
  let isWriting = false;
  let hasJustGranted = false;
  let lastWritePriority: Priority | undefined;

  function recordWrite(earlierWrites: number[]) {
    state.writes = [...earlierWrites, Date.now()].slice(-MAX_WRITES_PER_WINDOW);
    if (lastWritePriority === 'preview') state.progressAt = Date.now();
    writeAtomically(path, JSON.stringify(state), { flush: false });
  }

  function earliestStartOf({ kind, since }: WaitingWrite) {
    const { writes, gap, progressAt } = state;
    const earliestWriteAt = Math.max(
      (writes.at(-1) ?? 0) + gap,
      (writes.at(-MAX_WRITES_PER_WINDOW) ?? 0) + RATE_WINDOW_MS + 1,
    );
    return kind === 'preview'
      ? Math.max(earliestWriteAt, progressAt + PROGRESS_EVERY_MS, since + FIRST_PROGRESS_DELAY_MS)
      : earliestWriteAt;
  }

  function grantNextTurn() {
    clearTimeout(timer);
    if (!isConnected || isWriting || hasJustGranted || !waiters.size) return;
    const now = Date.now();
    // Clamp the saved times to now. After the clock is set back they lie in the future, and would block every write.
    state.writes = state.writes.map((writtenAt) => Math.min(writtenAt, now));
    state.progressAt = Math.min(state.progressAt, now);
    const waitersByPriority = [...waiters].sort(
      (first, second) => PRIORITIES.indexOf(first.kind) - PRIORITIES.indexOf(second.kind),
    );
    const nextWaiter = waitersByPriority.find((waiter) => earliestStartOf(waiter) <= now);
    if (!nextWaiter) {
      timer = setTimeout(grantNextTurn, Math.min(...waitersByPriority.map(earliestStartOf)) - now);
      return;
    }
    waiters.delete(nextWaiter);
    lastWritePriority = nextWaiter.kind;
    state.gap = randomInt(PAUSE_BETWEEN_WRITES_MS.min, PAUSE_BETWEEN_WRITES_MS.max + 1);
    recordWrite(state.writes);
    // Allow no other write until the caller has started this one, later in this pass of the event loop. Otherwise, if
    // the process stalled here, two writes could go out with no pause between them.
    hasJustGranted = true;
    setImmediate(() => {
      hasJustGranted = false;
      grantNextTurn();
    });
    nextWaiter.grant();
  }

  return {
    /** Waits until the rate limit lets the caller make one write to WhatsApp. */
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
     * Runs one write to WhatsApp, after `turn()` has resolved. The rate limit counts the write from when it ends, since
     * a slow write may reach WhatsApp only then.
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
     * Tells the rate limiter whether WhatsApp is connected. While it is not, writes wait, since they would fail and
     * still count towards the limit.
     */
    setOpen(connected: boolean) {
      isConnected = connected;
      grantNextTurn();
    },
  };
}
export type Gate = ReturnType<typeof createGate>;
