// Keeps a session in a mode in which the agent asks for permission, or in the bypass mode during a bypass.
import { Problem } from '../../base/problem.ts';
import type { AcpSpec } from '../spec.ts';
import { AgentError, type Connection } from './connection.ts';
import type { Settings } from './settings.ts';
import type { AcpTexts } from './texts.ts';

export class ModeGuard {
  /** The session starts in the first of these modes, and is put back into it if it leaves them. */
  private permitted: string[] = [];
  private switching = Promise.resolve();

  constructor(
    private readonly settings: Settings,
    private readonly context: { spec: AcpSpec; texts: AcpTexts; connection: Connection },
  ) {}

  permits = (mode: string) => this.permitted.includes(mode);

  async begin() {
    const { preset, bypass } = this.context.spec;
    const presetModes = bypass && preset.acp.bypass ? [preset.acp.bypass.mode] : preset.acp.modes;
    const { current } = this.settings.mode;
    // If the preset lists no modes, only the mode that the agent starts in is permitted.
    this.permitted = presetModes.length || current === undefined ? presetModes : [current];
    if (presetModes[0]) await this.switchTo(presetModes[0]);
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
    const { connection, spec, texts } = this.context;
    const refusal = await this.settings.setMode(mode).catch((error) => {
      if (error instanceof AgentError) return error;
      throw error;
    });
    if (!refusal && this.permits(this.settings.mode.current ?? '')) return;
    const problem = new Problem(texts.wrongMode(spec.preset.name, mode, refusal ? refusal.detail : ''));
    void connection.end(problem);
    throw problem;
  }
}
