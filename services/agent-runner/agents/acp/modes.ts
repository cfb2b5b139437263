// Keeps a session in a mode where the agent asks for permission. If the user has turned on bypass (no approvals), keeps
// it in the preset's bypass mode instead.
import { Problem } from '../../base/problem.ts';
import type { AcpSpec } from '../spec.ts';
import { AgentError, type Connection } from './connection.ts';
import type { Settings } from './settings.ts';
import type { AcpTexts } from './texts.ts';

export class ModeGuard {
  /** The session starts in the first of these modes, and is put back into it if it leaves them. */
  private permittedModes: string[] = [];
  private lastSwitch = Promise.resolve();

  constructor(
    private readonly settings: Settings,
    private readonly context: { spec: AcpSpec; texts: AcpTexts; connection: Connection },
  ) {}

  permits = (mode: string) => this.permittedModes.includes(mode);

  async begin() {
    const { preset, bypass } = this.context.spec;
    const presetModes = bypass && preset.acp.bypass ? [preset.acp.bypass.mode] : preset.acp.modes;
    const { current: currentMode } = this.settings.mode;
    // If the preset lists no modes, only the mode that the agent starts in is permitted.
    this.permittedModes = presetModes.length || currentMode === undefined ? presetModes : [currentMode];
    if (presetModes[0]) await this.switchTo(presetModes[0]);
  }

  /** Resolves once the session is in a permitted mode. Switches to `preferredMode` if that mode is permitted. */
  ensure(preferredMode?: string) {
    this.lastSwitch = this.lastSwitch.then(() => {
      const { current: currentMode } = this.settings.mode;
      const targetMode = [preferredMode, currentMode, this.permittedModes[0]].find(
        (mode) => mode && this.permits(mode),
      );
      if (targetMode && targetMode !== currentMode) return this.switchTo(targetMode);
    });
    return this.lastSwitch;
  }

  /** Switches the session's mode. An agent that refuses is ended, because it might act without asking. */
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
