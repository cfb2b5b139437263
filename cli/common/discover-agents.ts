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

export function discover(home: Home, presets: Map<string, Preset>) {
  return [...presets.values()]
    .map((preset) => {
      const { id, acp } = preset;
      const presence = presenceOf(home, preset);
      const isFound = presence !== 'absent' && id !== SAMPLE;
      // The flaws are read as the bits of a number, so each outweighs all those after it.
      const flaws = [!isFound, !acp?.asksPermission, id === SAMPLE, presence !== 'ready', acp?.overriddenBy.length];
      return { preset, presence, isFound, rank: flaws.reduce<number>((sum, flaw) => sum * 2 + (flaw ? 1 : 0), 0) };
    })
    .sort((a, b) => a.rank - b.rank);
}
