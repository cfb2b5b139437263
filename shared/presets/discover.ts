// Finds the coding agents that are installed on this machine, and sorts them with the most suitable first.

import type { Home } from '../base/home.ts';
import { SAMPLE_AGENT_ID } from '../base/sample-agent.ts';
import { findCommand, isDetected, type Preset } from './presets.ts';

/** The built-in sample agent. It is always available, so it does not count as an agent found on this machine. */
export { SAMPLE_AGENT_ID };

/** `ready` means that the agent can start. `detected` means that it is installed but its adapter is missing. */
function installStateOf(home: Home, preset: Preset) {
  if (findCommand(home, preset)) return 'ready' as const;
  return isDetected(preset) ? ('detected' as const) : ('absent' as const);
}

export function discoverAgents(home: Home, presets: Map<string, Preset>) {
  return [...presets.values()]
    .map((preset) => {
      const { id, acp } = preset;
      const presence = installStateOf(home, preset);
      const isFound = presence !== 'absent' && id !== SAMPLE_AGENT_ID;
      // Sort keys for the agents, most serious drawback first. They become the bits of `rank`, so an agent that is not
      // found ranks below any agent that is. The lowest rank is the best.
      const drawbacks = [
        !isFound,
        !acp?.asksPermission,
        id === SAMPLE_AGENT_ID,
        presence !== 'ready',
        acp?.overriddenBy.length,
      ];
      return {
        preset,
        presence,
        isFound,
        rank: drawbacks.reduce<number>((sum, drawback) => sum * 2 + (drawback ? 1 : 0), 0),
      };
    })
    .sort((left, right) => left.rank - right.rank);
}
