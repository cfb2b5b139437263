const MIB = 2 ** 20;

/** The bounds on one checkout's checkpoints. */
export const LIMITS = {
  /** A checkout with more files and folders, or more bytes, gets no checkpoint. Ignored files do not count. */
  files: 500_000,
  bytes: 2048 * MIB,
  /** A larger file is skipped: a change to it is reported, but cannot be undone. */
  fileBytes: 100 * MIB,
  /** The most bytes of git objects to copy. Of a larger history, only the unpushed commits are saved. */
  historyBytes: 1024 * MIB,
  /**
   * The oldest turns are deleted once `turns`, `turnBytes` or `ageMs` is exceeded. The newest turn is kept even if it
   * alone exceeds `turnBytes`.
   */
  turns: 50,
  turnBytes: 1024 * MIB,
  ageMs: 7 * 24 * 3600_000,
  /** How long an idle worker stays alive. It stays longer in a large checkout, where a new worker is slow to start. */
  workerIdleMs: { small: 15_000, large: 300_000 },
};

export type Limits = typeof LIMITS;
