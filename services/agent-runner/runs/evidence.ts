import type { Home } from '../../../shared/base/home.ts';
import { watchChanges } from '../git/watch-changes.ts';
import type { Checkout } from '../workspaces/find.ts';

/** How long the git snapshot waits, so that the approval card is sent first. Nobody can decide a card this fast. */
const SNAPSHOT_DELAY_MS = 20;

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

  /**
   * Takes the baseline snapshot while a person reads the card. A short delay keeps git from slowing the card's
   * delivery.
   */
  takeBaselineSoon = () => {
    this.timer ??= setTimeout(this.takeBaseline, SNAPSHOT_DELAY_MS);
  };

  async summarize(failedCommands: number) {
    clearTimeout(this.timer);
    const changes = await this.baseline?.then((countChanges) => countChanges());
    if (!changes?.files && !failedCommands) return undefined;
    return { files: 0, added: 0, removed: 0, ...changes, failedCommands };
  }
}

export class ChangeRecorder {
  constructor(private readonly home: Home) {}

  watch = (workspace: Checkout) => new Evidence(this.home, workspace);
}
