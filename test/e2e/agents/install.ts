// Installs each bundled preset's pinned adapter into .agents/, apart from Caraka's own dependencies.
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { TestProject } from 'vitest/node';
import { readText, writeAtomically } from '../../../shared/base/files.ts';
import { installPackage } from '../../../shared/cli-kit/install.ts';
import { loadPresets, type Preset } from '../../../shared/presets/presets.ts';

export const AGENTS = fileURLToPath(new URL('../../../.agents', import.meta.url));

/** The folder of the `claude` command, which Claude Code's adapter brings along. */
export function claudeFolder() {
  const packages = join(AGENTS, 'claude-code', 'node_modules', '@anthropic-ai');
  return join(packages, readdirSync(packages).find((name) => existsSync(join(packages, name, 'claude'))) ?? '');
}

declare module 'vitest' {
  interface ProvidedContext {
    /** The folder of a Node 24, for the agents that do not run on 20. */
    newerNode: string;
  }
}

function findNewerNode() {
  const stamp = join(AGENTS, 'newer-node');
  const known = readText(stamp);
  if (known && existsSync(join(known, 'node'))) return known;
  const script = fileURLToPath(new URL('../../../.ci/node-24', import.meta.url));
  const folder = execFileSync(script, [join(AGENTS, '.node')], { encoding: 'utf8' }).trim();
  writeAtomically(stamp, folder);
  return folder;
}

/** Installs the preset's pinned adapter, unless that version is there already. */
export async function installPinned(preset: Preset) {
  const pinned = preset.acp?.package;
  const stamp = join(AGENTS, preset.id, 'installed');
  if (!pinned || readText(stamp) === pinned) return;
  console.log(`Installing ${basename(pinned)} into .agents/`);
  await installPackage(join(AGENTS, preset.id), pinned, 'en');
  writeAtomically(stamp, pinned);
}

export async function setup(project: TestProject) {
  for (const preset of loadPresets({ presets: AGENTS }).presets.values()) await installPinned(preset);
  project.provide('newerNode', findNewerNode());
}
