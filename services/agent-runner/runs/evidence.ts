import type { Home } from '../../../shared/base/home.ts';
import { watchChanges } from '../git/watch-changes.ts';
import type { Checkout } from '../workspaces/find.ts';

/** Long enough to send a card, and far shorter than anybody takes to read one. */
const BASELINE_DELAY_MS = 20;

/** Counts what a turn changed, using git. No git command runs unless the turn may write. */
export class Evidence {
  private baseline?: ReturnType<typeof watchChanges>;
  private timer?: NodeJS.Timeout;

  constructor(
    private readonly home: Home,
    private readonly workspace: Checkout,
  ) {}

  /** Snapshots the workspace before the turn's first write. Resolves when that is done or has failed. */
  takeBaseline = () => {
    this.baseline ??= watchChanges(this.home, this.workspace.path, this.workspace.fork);
    return this.baseline;
  };

  /** Takes the baseline while a request waits for its decision, after a delay so that git does not slow the card. */
  takeBaselineSoon = () => {
    this.timer ??= setTimeout(this.takeBaseline, BASELINE_DELAY_MS);
  };

  async summarize(failedCommands: number) {
    clearTimeout(this.timer);
    const changes = await this.baseline?.then((count) => count());
    if (!changes?.files && !failedCommands) return undefined;
    return { files: 0, added: 0, removed: 0, ...changes, failedCommands };
  }
}
