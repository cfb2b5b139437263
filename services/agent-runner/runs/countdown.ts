/** setTimeout fires at once if given a longer delay. */
const LONGEST_MS = 2 ** 31 - 1;

/** A timer that starts at once and can be paused. */
export class Countdown {
  private timer?: NodeJS.Timeout;
  private since = 0;

  constructor(
    private leftMs: number,
    private readonly onZero: () => void,
  ) {
    this.pause(false);
  }

  pause(paused: boolean) {
    if (this.timer) this.leftMs -= performance.now() - this.since;
    clearTimeout(this.timer);
    this.since = performance.now();
    this.timer = paused ? undefined : setTimeout(this.onZero, Math.max(0, Math.min(this.leftMs, LONGEST_MS)));
  }
}
