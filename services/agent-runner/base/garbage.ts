// Frees the copies that large data leaves behind. Left to itself, V8 lets hundreds of megabytes pile up first, and its
// flags for a smaller heap would slow the runner's start.
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

/** A collection pauses the runner for some tens of milliseconds, so it must follow work that takes longer than that. */
const BYTES_PER_COLLECTION = 6e6;
/** Smaller data dies in V8's young generation, which is collected often. */
const MIN_COUNTED_BYTES = 2 ** 18;

let bytesSinceCollection = 0;
let collect: (() => void) | undefined;

function exposeCollector(): () => void {
  setFlagsFromString('--expose-gc');
  const collector = runInNewContext('gc');
  // V8 uses a code cache only with the flags that it was made with.
  setFlagsFromString('--no-expose-gc');
  return collector;
}

/** Call this once data of that size has been converted, and its earlier forms are no longer needed. */
export function freeCopiesOf(bytes: number) {
  if (bytes < MIN_COUNTED_BYTES) return;
  bytesSinceCollection += bytes;
  if (bytesSinceCollection < BYTES_PER_COLLECTION) return;
  bytesSinceCollection = 0;
  collect ??= exposeCollector();
  collect();
}
