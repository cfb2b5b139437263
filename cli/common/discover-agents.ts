// Which agents this machine has, the best choice first.
import type { Home } from '../../shared/base/home.ts';
import { findCommand, isDetected, type Preset } from '../../shared/presets/presets.ts';

/** It needs nothing but Caraka, so it is no find. */
export const SAMPLE = 'sample';

/** `ready` can start now. `detected` is on the machine, but the command that Caraka starts is not. */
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
      // Each flaw outweighs all those after it.
      const flaws = [!isFound, !acp?.asksPermission, id === SAMPLE, presence !== 'ready', acp?.overriddenBy.length];
      return { preset, presence, isFound, rank: flaws.reduce<number>((sum, flaw) => sum * 2 + (flaw ? 1 : 0), 0) };
    })
    .sort((a, b) => a.rank - b.rank);
}
