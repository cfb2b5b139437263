// The files of a workspace that agents obey, as their presets name them.
import { posix } from 'node:path';
import type { Home } from '../../../shared/home.ts';
import { loadPresets, type Preset } from '../../../shared/presets.ts';
import { anyOf } from './paths.ts';

export interface AgentFiles {
  /** May hold tokens, so they are neither read nor changed without a card. */
  settings: RegExp;
  /** May be read, but not changed. */
  instructions: RegExp;
}

function filesOf(presets: Preset[]): AgentFiles {
  const inWorkspace = (paths: string[]) =>
    anyOf(paths.filter((path) => !/^[~$/]/.test(path)).map((path) => posix.normalize(path).replace(/\/$/, '')));
  return {
    settings: inWorkspace(presets.flatMap(({ settingsFiles }) => settingsFiles)),
    instructions: inWorkspace(
      presets.flatMap(({ acp }) => [...(acp?.overriddenBy ?? []), ...(acp?.instructions?.files ?? [])]),
    ),
  };
}

/** Read on first use. They are part of the package, so they never change. */
let bundled: AgentFiles | undefined;

/** Of every bundled preset, since any agent may be started here next, and of the user's own in `home`. */
export function agentFiles(home?: Pick<Home, 'presets'>) {
  bundled ??= filesOf([...loadPresets({ presets: '' }).presets.values()]);
  const own = home ? [...loadPresets(home, undefined, []).presets.values()] : [];
  return own.length ? [bundled, filesOf(own)] : [bundled];
}
