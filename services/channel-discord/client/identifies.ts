// Discord resets a bot's token after 1,000 identifies in a day. This pace allows 740, however often a process starts.

const LEAST_GAP_MS = 5000;
const STEADY_GAP_MS = 120_000;
const BURST = 20;

export interface Identifies {
  lastAt: number;
  /** When the steady pace will have paid for all that were made. */
  paidAt: number;
}

/** Never more than one steady gap, even if the clock was set back. */
export const pauseBeforeIdentify = ({ lastAt, paidAt }: Identifies, now: number) =>
  Math.min(STEADY_GAP_MS, Math.max(0, lastAt + LEAST_GAP_MS - now, paidAt - (BURST - 1) * STEADY_GAP_MS - now));

export const afterIdentify = ({ paidAt }: Identifies, now: number): Identifies => ({
  lastAt: now,
  paidAt: Math.min(Math.max(paidAt, now) + STEADY_GAP_MS, now + BURST * STEADY_GAP_MS),
});
