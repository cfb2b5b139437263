const MIB = 2 ** 20;

/** The bounds on one checkout's checkpoints. */
export const LIMITS = {
  /** A checkout with more files and folders, or more bytes, gets no checkpoint. Ignored files do not count. */
  files: 500_000,
  bytes: 2048 * MIB,
  /** A larger file is skipped: a change to it is reported, but cannot be undone. */
  fileBytes: 100 * MIB,
  /** The most that is copied of git's own objects. Of a longer history, only what no remote has is kept. */
  historyBytes: 1024 * MIB,
  /** The oldest turns are forgotten past any of these three. The last turn is kept whatever its size. */
  turns: 50,
  turnBytes: 1024 * MIB,
  ageMs: 7 * 24 * 3600_000,
  /** How long a worker waits for another job, by the checkout's size. It holds memory, but a new one takes time. */
  workerIdleMs: { small: 15_000, large: 300_000 },
};

export type Limits = typeof LIMITS;
