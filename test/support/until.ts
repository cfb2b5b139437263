import { setTimeout as sleep } from 'node:timers/promises';

/** Milliseconds on the machine's monotonic clock, so stamps from different processes compare. */
export const now = () => Number(process.hrtime.bigint()) / 1e6;

export interface Patience {
  timeoutMs?: number;
  /** What to print when the wait fails, such as logs or the chat so far. */
  explain?: () => string;
}

type Falsy = undefined | null | false | 0 | '';

/** The first truthy result of `probe`. `what` finishes the sentence "Gave up waiting for …". */
export async function until<T>(
  what: string,
  probe: () => T | Falsy | Promise<T | Falsy>,
  { timeoutMs = 30_000, explain }: Patience = {},
): Promise<T> {
  const deadline = now() + timeoutMs;
  for (;;) {
    const found = await probe();
    if (found) return found;
    if (now() > deadline) throw new Error(`Gave up after ${timeoutMs} ms waiting for ${what}.\n${explain?.() ?? ''}`);
    await sleep(10);
  }
}
