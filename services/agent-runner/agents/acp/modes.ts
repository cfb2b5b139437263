// Keeps a session in a mode in which its agent asks, or in the one that a bypass calls for.
import { Problem } from '../../base/problem.ts';
import type { AcpSite } from '../spec.ts';
import { type Connection, Refusal } from './connection.ts';
import type { Settings } from './settings.ts';
import type { AcpTexts } from './texts.ts';

export class ModeGuard {
  /** The first is where the session starts, and where it is put back. */
  private permitted: string[] = [];
  private switching = Promise.resolve();

  constructor(
    private readonly settings: Settings,
    private readonly context: { site: AcpSite; texts: AcpTexts; connection: Connection },
  ) {}

  permits = (mode: string) => this.permitted.includes(mode);

  async begin() {
    const { preset, bypass } = this.context.site;
    const recipe = bypass && preset.acp.bypass ? [preset.acp.bypass.mode] : preset.acp.modes;
    const { current } = this.settings.mode;
    // A preset that names no modes vouches only for the one that the agent starts in.
    this.permitted = recipe.length || current === undefined ? recipe : [current];
    if (recipe[0]) await this.switchTo(recipe[0]);
  }

  /** Resolves once the session is in a permitted mode: `wanted`, if that is one. */
  ensure(wanted?: string) {
    this.switching = this.switching.then(() => {
      const { current } = this.settings.mode;
      const target = [wanted, current, this.permitted[0]].find((mode) => mode && this.permits(mode));
      if (target && target !== current) return this.switchTo(target);
    });
    return this.switching;
  }

  /** An agent that will not go into a permitted mode is ended: it might act without asking. */
  private async switchTo(mode: string) {
    const { connection, site, texts } = this.context;
    const refusal = await this.settings.setMode(mode).catch((error) => {
      if (error instanceof Refusal) return error;
      throw error;
    });
    if (!refusal && this.permits(this.settings.mode.current ?? '')) return;
    const problem = new Problem(texts.wrongMode(site.preset.name, mode, refusal ? refusal.detail : ''));
    void connection.end(problem);
    throw problem;
  }
}
