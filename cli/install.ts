import { renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { installAdapter, type Preset } from '../../shared/presets.ts';
import type { Context } from '../verb.ts';

/** Installs beside the final place and moves in whole, so that an interrupted download is never taken for an adapter. */
export async function install({ home, language }: Context, preset: Preset) {
  const staging = join(home.agents, '.installing');
  const remove = (folder: string) => rmSync(folder, { recursive: true, force: true });
  try {
    remove(staging);
    await installAdapter({ agents: staging }, preset, language);
    remove(join(home.agents, preset.id));
    renameSync(join(staging, preset.id), join(home.agents, preset.id));
  } finally {
    remove(staging);
  }
}
