// The workspace files that configure or instruct agents, as listed in the agents' presets.
import { posix } from 'node:path';
import type { Home } from '../../../shared/base/home.ts';
import { loadPresets, type Preset } from '../../../shared/presets/presets.ts';
import { pathRegexForNames } from './paths.ts';

export interface AgentFiles {
  /** Settings files may hold tokens, so both reading and changing one is high-risk. */
  settings: RegExp;
  /** Instruction files are safe to read, but changing one is high-risk. */
  instructions: RegExp;
}

function agentFilesOf(presets: Preset[]): AgentFiles {
  const workspacePathsMatcher = (paths: string[]) =>
    pathRegexForNames(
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

/** The agent files that the bundled presets list. They are loaded once, since bundled presets never change. */
let bundledAgentFiles: AgentFiles | undefined;

/**
 * The settings and instruction files of every preset, bundled or the user's. All presets count, because another agent
 * may later work in the same workspace and obey these files.
 */
export function agentFiles(home?: Pick<Home, 'presets'>) {
  bundledAgentFiles ??= agentFilesOf([...loadPresets({ presets: '' }).presets.values()]);
  const userPresets = home ? [...loadPresets(home, undefined, []).presets.values()] : [];
  return userPresets.length ? [bundledAgentFiles, agentFilesOf(userPresets)] : [bundledAgentFiles];
}
