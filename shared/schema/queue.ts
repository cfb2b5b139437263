import type { Row } from './rows.ts';

type QueuedRun = Pick<Row<'runs'>, 'state' | 'held' | 'urgent' | 'seq'>;

const isRunning = (run: QueuedRun) => run.state === 'running';

/** Sorts open runs: the running ones first, then the waiting ones in the order in which they will start. */
export const byQueueOrder = (a: QueuedRun, b: QueuedRun) =>
  Number(isRunning(b)) - Number(isRunning(a)) || a.held - b.held || b.urgent - a.urgent || a.seq - b.seq;
