// The one gate that every write passes, so that the number never sends faster than a person could.
import { randomInt } from 'node:crypto';
import { PRIORITIES, type Priority } from '../../../shared/channel-kit/channel.ts';
import { readRecord, writeAtomically } from '../../../shared/base/files.ts';

const MOST_WRITES = 12;
const WINDOW_MS = 60_000;
const GAP_MS = { least: 1200, most: 3500 };
export const PROGRESS_EVERY_MS = 30_000;
/** Progress holds up the next message by a gap, which a quick task should not pay for. */
const PROGRESS_AFTER_MS = 5000;

/** What outlasts a restart. Times are those of the latest writes, oldest first. */
interface Ledger {
  writes: number[];
  gap: number;
  progressAt: number;
}

interface Waiter {
  kind: Priority;
  since: number;
  go(): void;
}

export function createGate(path: string) {
  const ledger = readRecord<Ledger>(path) ?? { writes: [], gap: 0, progressAt: 0 };
  const waiting = new Set<Waiter>();
  let timer: NodeJS.Timeout | undefined;
  let open = false;
  let writing = false;
  let turnIsOut = false;
  let lastKind: Priority | undefined;

  function stamp(earlier: number[]) {
    ledger.writes = [...earlier, Date.now()].slice(-MOST_WRITES);
    if (lastKind === 'preview') ledger.progressAt = Date.now();
    writeAtomically(path, JSON.stringify(ledger), { flush: false });
  }

  function dueAt({ kind, since }: Waiter) {
    const { writes, gap, progressAt } = ledger;
    const due = Math.max((writes.at(-1) ?? 0) + gap, (writes.at(-MOST_WRITES) ?? 0) + WINDOW_MS + 1);
    return kind === 'preview' ? Math.max(due, progressAt + PROGRESS_EVERY_MS, since + PROGRESS_AFTER_MS) : due;
  }

  function admit() {
    clearTimeout(timer);
    if (!open || writing || turnIsOut || !waiting.size) return;
    const now = Date.now();
    // A clock that was set back must not shut the gate until it has caught up.
    ledger.writes = ledger.writes.map((at) => Math.min(at, now));
    ledger.progressAt = Math.min(ledger.progressAt, now);
    const queue = [...waiting].sort((a, b) => PRIORITIES.indexOf(a.kind) - PRIORITIES.indexOf(b.kind));
    const next = queue.find((waiter) => dueAt(waiter) <= now);
    if (!next) {
      timer = setTimeout(admit, Math.min(...queue.map(dueAt)) - now);
      return;
    }
    waiting.delete(next);
    lastKind = next.kind;
    ledger.gap = randomInt(GAP_MS.least, GAP_MS.most + 1);
    stamp(ledger.writes);
    // Its write begins before the event loop goes on, if at all. A stall until then must not pass for a gap.
    turnIsOut = true;
    setImmediate(() => {
      turnIsOut = false;
      admit();
    });
    next.go();
  }

  return {
    /** Resolves when it is this write's turn. */
    turn: ({ kind, signal }: { kind: Priority; signal?: AbortSignal }) =>
      new Promise<void>((resolve, reject) => {
        const leave = () => {
          waiting.delete(waiter);
          reject(signal?.reason);
        };
        const go = () => {
          signal?.removeEventListener('abort', leave);
          resolve();
        };
        const waiter = { kind, since: Date.now(), go };
        signal?.addEventListener('abort', leave);
        waiting.add(waiter);
        admit();
      }),

    /** Makes the write whose turn it is. It counts from when it ends, since a slow one may reach WhatsApp only then. */
    async write<T>(call: () => Promise<T>) {
      writing = true;
      try {
        return await call();
      } finally {
        writing = false;
        stamp(ledger.writes.slice(0, -1));
        admit();
      }
    },

    /** No turn is given, and so none is wasted, while there is no connection. */
    setOpen(connected: boolean) {
      open = connected;
      admit();
    },
  };
}
export type Gate = ReturnType<typeof createGate>;
