// Remembers ACP adapters that hung at their handshake. Each attempt costs a long wait, so for a while their tasks go
// straight to the CLI route.
import { mainWorkspaceOf } from '../../../../shared/base/forks.ts';
import { NoResponse } from '../../base/problem.ts';
import type { AgentSpec } from '../spec.ts';

const SKIP_AFTER_HANG_MS = 30 * 60_000;

/** The key includes the preset, so an adapter is tried again as soon as its preset is edited. */
const adapterKeyOf = ({ workspace, command, preset }: AgentSpec) =>
  JSON.stringify([mainWorkspaceOf(workspace.slug), command, preset.acp]);

export class HungAdapters {
  private readonly hangs = new Map<string, { why: string; until: number }>();

  recordFailure(spec: AgentSpec, error: unknown) {
    if (error instanceof NoResponse)
      this.hangs.set(adapterKeyOf(spec), { why: error.message, until: Date.now() + SKIP_AFTER_HANG_MS });
  }

  /** If this agent's ACP adapter hung recently, returns the error message from that attempt. Otherwise undefined. */
  reasonToSkip(spec: AgentSpec) {
    const hang = this.hangs.get(adapterKeyOf(spec));
    return hang && Date.now() < hang.until ? hang.why : undefined;
  }
}
