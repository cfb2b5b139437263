// Which agents this machine has, the best choice first.
import type { Home } from '../../shared/base/home.ts';
import { findCommand, isDetected, type Preset } from '../../shared/presets/presets.ts';

/** The built-in sample agent. It is always available, so it does not count as an agent found on this machine. */
export const SAMPLE = 'sample';

/** `ready` means that the agent can start. `detected` means that it is installed but its adapter is missing. */
function presenceOf(home: Home, preset: Preset) {
  if (findCommand(home, preset)) return 'ready' as const;
  return isDetected(preset) ? ('detected' as const) : ('absent' as const);
}

export function discoverAgents(home: Home, presets: Map<string, Preset>) {
  return [...presets.values()]
    .map((preset) => {
      const { id, acp } = preset;
      const presence = presenceOf(home, preset);
      const isFound = presence !== 'absent' && id !== SAMPLE;
      // Drawbacks are listed worst first. Read as a binary number they give the agent's rank, and the lowest is best.
      const drawbacks = [!isFound, !acp?.asksPermission, id === SAMPLE, presence !== 'ready', acp?.overriddenBy.length];
      return {
        preset,
        presence,
        isFound,
        rank: drawbacks.reduce<number>((sum, drawback) => sum * 2 + (drawback ? 1 : 0), 0),
      };
    })
    .sort((left, right) => left.rank - right.rank);
}
