import type { Home } from '../../../shared/base/home.ts';
import { watchChanges } from '../git/watch-changes.ts';
import type { Checkout } from '../workspaces/find.ts';

/** Long enough for a card to leave, and far shorter than anybody takes to read one. */
const CARD_FIRST_MS = 20;

/** What a turn changed, by git's account. A turn that never came near a write costs no git command. */
export class Evidence {
  private baseline?: ReturnType<typeof watchChanges>;
  private due?: NodeJS.Timeout;

  constructor(
    private readonly home: Home,
    private readonly workspace: Checkout,
  ) {}

  /** Resolves once the state before the turn's first write is known, or cannot be. */
  watch = () => {
    this.baseline ??= watchChanges(this.home, this.workspace.path, this.workspace.fork);
    return this.baseline;
  };

  /** For a request that waits for its decision. Until its card has left, git would only compete with it. */
  watchSoon = () => {
    this.due ??= setTimeout(this.watch, CARD_FIRST_MS);
  };

  async gather(failedCommands: number) {
    clearTimeout(this.due);
    const changes = await this.baseline?.then((count) => count());
    if (!changes?.files && !failedCommands) return undefined;
    return { files: 0, added: 0, removed: 0, ...changes, failedCommands };
  }
}
