// The workspace files that configure or instruct agents, as listed in the agents' presets.
import { posix } from 'node:path';
import type { Home } from '../../../shared/base/home.ts';
import { loadPresets, type Preset } from '../../../shared/presets/presets.ts';
import { matcherForNames } from './paths.ts';

export interface AgentFiles {
  /** Settings files may hold tokens, so both reading and changing one is high-risk. */
  settings: RegExp;
  /** Instruction files are safe to read, but changing one is high-risk. */
  instructions: RegExp;
}

function filesOf(presets: Preset[]): AgentFiles {
  const workspacePathsMatcher = (paths: string[]) =>
    matcherForNames(
      paths.filter((path) => !/^[~$/]/.test(path)).map((path) => posix.normalize(path).replace(/\/$/, '')),
    );
  return {
    settings: workspacePathsMatcher(presets.flatMap(({ settingsFiles }) => settingsFiles)),
    instructions: workspacePathsMatcher(
      presets.flatMap(({ acp }) => [
        ...(acp?.overriddenBy ?? []),
        ...(acp?.instructions?.files ?? []),
        ...(acp?.importsFrom ?? []),
      ]),
    ),
  };
}

/** Cached on first use. The bundled presets are part of the package, so they never change. */
let bundled: AgentFiles | undefined;

/** Covers the user's presets in `home` and every bundled preset, since any agent may work in this workspace later. */
export function agentFiles(home?: Pick<Home, 'presets'>) {
  bundled ??= filesOf([...loadPresets({ presets: '' }).presets.values()]);
  const userPresets = home ? [...loadPresets(home, undefined, []).presets.values()] : [];
  return userPresets.length ? [bundled, filesOf(userPresets)] : [bundled];
}
