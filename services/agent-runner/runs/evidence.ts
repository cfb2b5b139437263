import type { Checkout } from '../agents/site.ts';
import { watchChanges } from '../workspace/evidence.ts';

/** What a turn changed, by git's account. A turn that never came near a write costs no git command. */
export class Evidence {
  private baseline?: ReturnType<typeof watchChanges>;

  constructor(private readonly workspace: Checkout) {}

  /** Resolves once the state before the turn's first write is known, or cannot be. */
  watch = () => {
    this.baseline ??= watchChanges(this.workspace.path, this.workspace.fork);
    return this.baseline;
  };

  async gather(failedCommands: number) {
    const changes = await this.baseline?.then((count) => count());
    if (!changes?.files && !failedCommands) return undefined;
    return { files: 0, added: 0, removed: 0, ...changes, failedCommands };
  }
}
