/** The longest delay that setTimeout supports. Given a longer delay, setTimeout fires immediately. */
const MAX_TIMEOUT_MS = 2 ** 31 - 1;

/** A timer that starts at once and can be paused. */
export class Countdown {
  private timer?: NodeJS.Timeout;
  private startedAt = 0;

  constructor(
    private leftMs: number,
    private readonly onZero: () => void,
  ) {
    this.pause(false);
  }

  pause(isPaused: boolean) {
    if (this.timer) this.leftMs -= performance.now() - this.startedAt;
    clearTimeout(this.timer);
    this.startedAt = performance.now();
    this.timer = isPaused ? undefined : setTimeout(this.onZero, Math.max(0, Math.min(this.leftMs, MAX_TIMEOUT_MS)));
  }
}
