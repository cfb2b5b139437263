// What the tests that go through the table of real agents share.
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { inject } from 'vitest';
import { loadPresets } from '../../../shared/presets/presets.ts';
import { type Bridge, startBridge } from '../../support/bridge.ts';
import { AGENTS } from './install.ts';
import type { Files } from './table.ts';

export const { presets } = loadPresets({ presets: AGENTS });
export const CONSENT = 'can act without approval';

export function put(folder: string, files: Files) {
  for (const [name, content] of Object.entries(files)) {
    const path = join(folder, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, typeof content === 'string' ? content : JSON.stringify(content), { mode: 0o755 });
  }
}

/** The newer Node comes last on PATH, so an agent that needs it gets it only if Caraka looks for it. */
export const startWith = (workspaces, env, prepare, config?) =>
  startBridge({
    workspaces,
    config,
    env: { ...env, PATH: [env.PATH ?? process.env.PATH, inject('newerNode')].join(delimiter) },
    prepare(home) {
      symlinkSync(AGENTS, home.agents);
      prepare?.(home);
    },
  });

/** Some agents take many seconds to start. */
export const patiently = (bridge: Bridge) => (what, probe) => bridge.until(what, probe, { timeoutMs: 80_000 });

export async function close(bridge?: Bridge) {
  await bridge?.stop('agent-runner');
  await bridge?.close();
}
