// Limits identifies, the logins that start a new session. Discord resets a bot's token after 1,000 in a day.
// This leaky bucket allows 740, however often the process restarts.

const MIN_GAP_MS = 5000;
const STEADY_GAP_MS = 120_000;
const MAX_BURST_IDENTIFIES = 20;

export interface IdentifyBucket {
  lastAt: number;
  /** When the leaky bucket will be empty again. Each identify moves this time `STEADY_GAP_MS` later. */
  paidAt: number;
}

/** How many ms to wait before the next identify. At most `STEADY_GAP_MS`, even if the clock was set back. */
export const pauseBeforeIdentify = ({ lastAt, paidAt }: IdentifyBucket, now: number) =>
  Math.min(
    STEADY_GAP_MS,
    Math.max(0, lastAt + MIN_GAP_MS - now, paidAt - (MAX_BURST_IDENTIFIES - 1) * STEADY_GAP_MS - now),
  );

export const afterIdentify = ({ paidAt }: IdentifyBucket, now: number): IdentifyBucket => ({
  lastAt: now,
  paidAt: Math.min(Math.max(paidAt, now) + STEADY_GAP_MS, now + MAX_BURST_IDENTIFIES * STEADY_GAP_MS),
});
