// Limits identifies, the logins that start a new session. Discord resets a bot's token after 1,000 in a day.
// This leaky bucket allows 740, however often the process restarts.

const MIN_GAP_MS = 5000;
const STEADY_GAP_MS = 120_000;
const BURST = 20;

export interface Identifies {
  lastAt: number;
  /** When the bucket will be empty again. Each identify adds one steady gap. */
  paidAt: number;
}

/** The pause is never longer than one steady gap, even if the clock was set back. */
export const pauseBeforeIdentify = ({ lastAt, paidAt }: Identifies, now: number) =>
  Math.min(STEADY_GAP_MS, Math.max(0, lastAt + MIN_GAP_MS - now, paidAt - (BURST - 1) * STEADY_GAP_MS - now));

export const afterIdentify = ({ paidAt }: Identifies, now: number): Identifies => ({
  lastAt: now,
  paidAt: Math.min(Math.max(paidAt, now) + STEADY_GAP_MS, now + BURST * STEADY_GAP_MS),
});
