// Keeps a session in a mode where the agent asks for permission. If the user has turned on bypass (no approvals), keeps
// it in the preset's bypass mode instead.
import { Problem } from '../../base/problem.ts';
import type { AcpSpec } from '../spec.ts';
import { AgentError, type Connection } from './connection.ts';
import type { Settings } from './settings.ts';
import type { AcpTexts } from './texts.ts';

export class ModeGuard {
  /**
   * The modes that the session may be in. The first is the default: the session starts in it, and is switched back to
   * it if the agent enters a mode that is not listed.
   */
  private permittedModes: string[] = [];
  private lastSwitch = Promise.resolve();

  constructor(
    private readonly settings: Settings,
    private readonly context: { spec: AcpSpec; texts: AcpTexts; connection: Connection },
  ) {}

  isPermitted = (mode: string) => this.permittedModes.includes(mode);

  async enterStartingMode() {
    const { preset, bypass } = this.context.spec;
    const presetModes = bypass && preset.acp.bypass ? [preset.acp.bypass.mode] : preset.acp.modes;
    const { current: currentMode } = this.settings.mode;
    // If the preset lists no modes, only the mode that the agent starts in is permitted.
    this.permittedModes = presetModes.length || currentMode === undefined ? presetModes : [currentMode];
    if (presetModes[0]) await this.switchTo(presetModes[0]);
  }

  /** Resolves once the session is in a permitted mode. Switches to `preferredMode` if that mode is permitted. */
  ensurePermittedMode(preferredMode?: string) {
    this.lastSwitch = this.lastSwitch.then(() => {
      const { current: currentMode } = this.settings.mode;
      const targetMode = [preferredMode, currentMode, this.permittedModes[0]].find(
        (mode) => mode && this.isPermitted(mode),
      );
      if (targetMode && targetMode !== currentMode) return this.switchTo(targetMode);
    });
    return this.lastSwitch;
  }

  /** Switches the session's mode. An agent that refuses is ended, because it might act without asking. */
  private async switchTo(mode: string) {
    const { connection, spec, texts } = this.context;
    const refusalError = await this.settings.setMode(mode).catch((error) => {
      if (error instanceof AgentError) return error;
      throw error;
    });
    if (!refusalError && this.isPermitted(this.settings.mode.current ?? '')) return;
    const problem = new Problem(texts.wrongMode(spec.preset.name, mode, refusalError ? refusalError.detail : ''));
    void connection.end(problem);
    throw problem;
  }
}
