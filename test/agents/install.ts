// Installs each bundled preset's pinned adapter into .agents/, apart from Caraka's own dependencies.
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { readText, writeAtomically } from '../../shared/files.ts';
import { installAdapter, loadPresets } from '../../shared/presets.ts';

export const AGENTS = fileURLToPath(new URL('../../.agents', import.meta.url));

export async function setup() {
  for (const preset of loadPresets({ presets: AGENTS }).presets.values()) {
    const pinned = preset.acp?.package;
    const stamp = join(AGENTS, preset.id, 'installed');
    if (!pinned || readText(stamp) === pinned) continue;
    console.log(`Installing ${basename(pinned)} into .agents/`);
    await installAdapter({ agents: AGENTS }, preset);
    writeAtomically(stamp, pinned);
  }
}
