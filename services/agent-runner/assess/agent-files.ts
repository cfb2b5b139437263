// The workspace files that configure or instruct agents, as listed in the agents' presets.
import { statSync } from 'node:fs';
import { posix } from 'node:path';
import type { Home } from '../../../shared/base/home.ts';
import { loadPresets, type Preset, yamlFilesIn } from '../../../shared/presets/presets.ts';
import { pathRegexForNames } from './paths.ts';

export interface AgentFiles {
  /** Settings files may hold tokens, so both reading and changing one is dangerous. */
  settings: RegExp;
  /** Instruction files are safe to read, but changing one is dangerous. */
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

/** Caches each set of presets' file patterns, since parsing the presets would delay every card by milliseconds. */
const cache: { bundled?: AgentFiles; user?: { presetsFingerprint: string; files: AgentFiles[] } } = {};

function userAgentFiles(home: Pick<Home, 'presets'>) {
  const presetsFingerprint = JSON.stringify(yamlFilesIn(home.presets).map((file) => [file, fingerprintOf(file)]));
  if (cache.user?.presetsFingerprint !== presetsFingerprint) {
    const presets = [...loadPresets(home, undefined, []).presets.values()];
    cache.user = { presetsFingerprint, files: presets.length ? [agentFilesOf(presets)] : [] };
  }
  return cache.user.files;
}

function fingerprintOf(file: string) {
  const stats = statSync(file, { throwIfNoEntry: false });
  return [stats?.ino, stats?.size, stats?.ctimeMs];
}

/**
 * The settings and instruction files of every preset, bundled or the user's. All presets count, because another agent
 * may later work in the same workspace and obey these files.
 */
export function agentFiles(home?: Pick<Home, 'presets'>) {
  cache.bundled ??= agentFilesOf([...loadPresets({ presets: '' }).presets.values()]);
  return [cache.bundled, ...(home ? userAgentFiles(home) : [])];
}
