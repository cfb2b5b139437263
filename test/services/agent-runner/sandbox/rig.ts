// Opens Claude Code's sandbox in a workspace, without starting the agent.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { Sandboxes } from '../../../../services/agent-runner/sandbox/sandboxes.ts';
import { loadPresets } from '../../../../shared/presets/presets.ts';
import { openLog } from '../../../../shared/runtime/log.ts';
import { createScrubber, loadConfig } from '../../../support/config.ts';
import { makeHome } from '../../../support/home.ts';

export function put(folder, files, mode?) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), typeof content === 'string' ? content : JSON.stringify(content), { mode });
  }
}

export function prepare(committedFiles?) {
  const home = makeHome();
  const [shop, other] = [home.makeWorkspace('shop', committedFiles), home.makeWorkspace('other')];
  home.writeConfig({
    workspaces: [
      { slug: 'shop', path: shop },
      { slug: 'other', path: other },
    ],
  });
  for (const name of ['XDG_CONFIG_HOME', 'CLAUDE_CONFIG_DIR']) vi.stubEnv(name, '');
  vi.stubEnv('HOME', home.user);
  const config = loadConfig(home);
  const scrubber = createScrubber([]);
  const service = { home, config, scrubber, log: openLog(home, 'test', scrubber), containment: { state: 'off' } };
  const preset = loadPresets(home).presets.get('claude-code');
  preset.acp.sandbox.needs = undefined;
  const agentIn = (workspace?) => ({ preset, route: 'acp', workspace: { ...config.workspaces[0], ...workspace } });
  const opened = [];
  onTestFinished(async () => {
    for (const sandbox of opened) await sandbox.close();
    vi.unstubAllEnvs();
    home.remove();
  });
  async function open({ folders = [], ...workspace } = {}) {
    const sandbox = new Sandboxes(service).create(agentIn(workspace), { folders });
    opened.push(sandbox);
    await sandbox.open();
    return { sandbox, ...sandbox.setup, ...sandbox.setup.placeholders };
  }
  const problemOf = (changes, workspace?) => new Sandboxes(service).problemOf({ ...agentIn(workspace), ...changes });
  return { home, config, shop, other, open, problemOf, at: (name) => join(shop, name) };
}
