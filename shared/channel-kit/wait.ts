/** Resolves after `ms`, or as soon as `signal` aborts. */
export function wait(ms: number, signal?: AbortSignal) {
  return new Promise<void>((resolve) => {
    const timer = setTimeout(finish, signal?.aborted ? 0 : ms);
    function finish() {
      clearTimeout(timer);
      signal?.removeEventListener('abort', finish);
      resolve();
    }
    signal?.addEventListener('abort', finish);
  });
}

/** The delay before a retry. It grows slowly, so that the end of a short outage is noticed within a second. */
export const backoffMs = (failures: number) => Math.min(100 * 1.15 ** failures, 10_000);
