// Rate-limits "identifies", Discord's word for logins that start a new session. Discord resets a bot's token after
// 1,000 in a day. This leaky bucket allows at most 740 a day, and is saved across restarts.

const MIN_IDENTIFY_GAP_MS = 5000;
/** The average time between logins that the limit allows, once the burst allowance is used up. */
const STEADY_GAP_MS = 120_000;
const MAX_BURST_IDENTIFIES = 20;

export interface LoginRateLimitState {
  lastAt: number;
  /** When the leaky bucket will be empty again. Each identify moves this time `STEADY_GAP_MS` later. */
  paidAt: number;
}

/**
 * Returns how many ms to wait before the next login (identify). The cap of `STEADY_GAP_MS` guards against a clock that
 * was set back.
 */
export const msUntilNextIdentify = ({ lastAt, paidAt }: LoginRateLimitState, now: number) =>
  Math.min(
    STEADY_GAP_MS,
    Math.max(0, lastAt + MIN_IDENTIFY_GAP_MS - now, paidAt - (MAX_BURST_IDENTIFIES - 1) * STEADY_GAP_MS - now),
  );

export const bucketAfterIdentify = ({ paidAt }: LoginRateLimitState, now: number): LoginRateLimitState => ({
  lastAt: now,
  paidAt: Math.min(Math.max(paidAt, now) + STEADY_GAP_MS, now + MAX_BURST_IDENTIFIES * STEADY_GAP_MS),
});
