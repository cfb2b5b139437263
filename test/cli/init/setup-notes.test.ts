import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { bundle } from '../../support/services.ts';
import { launch } from '../fixture.ts';
import { newUser } from './rig.ts';

const hooksFor = (...events) =>
  JSON.stringify({
    hooks: Object.fromEntries(events.map((event) => [event, [{ hooks: [{ type: 'command', command: 'true' }] }]])),
  });

it('init and doctor name what is off in the setup, on each route', async () => {
  const { home, bin, shop, folder, init, script } = await newUser();
  writeFileSync(join(folder('.claude'), 'settings.json'), hooksFor('UserPromptSubmit', 'SessionStart'));
  writeFileSync(join(folder('code/shop/.claude'), 'settings.json'), hooksFor('PreToolUse', 'Stop'));
  writeFileSync(join(shop, '.mcp.json'), JSON.stringify({ mcpServers: { docs: { command: 'true' } } }));
  async function doctor() {
    const env = { ...home.env, PATH: `${bin}:/usr/bin:/bin` };
    return (await launch([bundle('caraka'), 'doctor', '--json'], env).done).stdout;
  }

  const { output } = await init([...script.flags, '--agent', 'claude-code', '--install', '--no-sandbox'], script);
  for (const text of [output, await doctor()]) {
    expect(text).toContain('1 hook and 1 MCP server will run only after you tap Turn on');
    expect(text).toContain('some hooks never run (SessionStart, Stop)');
    expect(text).toContain('tool hooks (PreToolUse) do not run for the calls that bypass mode lets through');
  }

  writeFileSync(home.config, readFileSync(home.config, 'utf8').replace(/^( +)agent: .*/m, '$&\n$1driver: cli'));
  for (const text of [(await init(['--workspace', shop])).output, await doctor()]) {
    expect(text).toContain('no hook runs (UserPromptSubmit, SessionStart, PreToolUse, Stop)');
    expect(text).not.toContain('Turn on');
  }
});
