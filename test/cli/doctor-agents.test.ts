import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { checkAgents } from '../../cli/doctor/agents.ts';
import { makeHome } from '../support/home.ts';

async function troubles(preset, files = {}, settings = {}) {
  const home = makeHome();
  onTestFinished(home.remove);
  home.writePreset({ id: 'mine', ...preset });
  const workspaces = [{ slug: 'shop', agent: 'mine', path: home.makeWorkspace('shop', files), ...settings }];
  const found = [];
  const report = { ok() {}, warn: (text) => found.push(`warn ${text}`), fail: (text) => found.push(`fail ${text}`) };
  await checkAgents({ home, language: 'en', config: { workspaces } }, report);
  return found;
}

const acp = { command: 'sh', asksPermission: true };

it('warns of an agent that can read credentials, which any on a CLI route can', async () => {
  const warning = expect.stringMatching(/^warn .*can read credential files/);
  expect(await troubles({ acp })).toEqual([]);
  expect(await troubles({ acp: { ...acp, readsCredentials: true } })).toEqual([warning]);
  expect(await troubles({ cli: { command: 'sh' } })).toContainEqual(warning);
});

it('fails on a settings file whose restrictions cannot be read', async () => {
  const found = await troubles({ acp, restrictions: { files: ['own.json'] } }, { 'own.json': '{' });
  expect(found).toEqual([expect.stringMatching(/^fail .*own\.json cannot be read/)]);
});

it('counts a settings file as an override only while it has the key', async () => {
  const preset = { acp: { ...acp, overriddenBy: ['own.json#hooks'] } };
  expect(await troubles(preset, { 'own.json': '{"theme": "dark", "hooks": {}} // Mine.' })).toEqual([]);
  expect(await troubles(preset, { 'own.json': '{"hooks": {"start": []}}' })).toHaveLength(1);
});

it('says why the sandbox is not in force, in a workspace that has it on', async () => {
  const sandbox = { tools: ['Shell'], leaveField: 'outside' };
  const lacking = { acp: { ...acp, sandbox: { ...sandbox, needs: { [process.platform]: ['absent'] } } } };
  expect(await troubles(lacking)).toEqual([]);
  expect(await troubles({ acp: { ...acp, sandbox } }, {}, { sandbox: true })).toEqual([]);
  expect(await troubles(lacking, {}, { sandbox: true })).toEqual([
    expect.stringMatching(/^warn The sandbox of @shop .* every card is back.* needs absent/),
  ]);
});

it('warns of an adapter that an upgrade of Caraka has left behind', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'adapter-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const command = join(folder, 'node_modules/adapter/run');
  mkdirSync(dirname(command), { recursive: true });
  writeFileSync(command, '', { mode: 0o755 });
  writeFileSync(join(dirname(command), 'package.json'), '{"version": "1.9.0"}');
  expect(await troubles({ acp: { ...acp, command, package: 'adapter@1.9.0' } })).toEqual([]);
  expect(await troubles({ acp: { ...acp, command, package: 'adapter@1.10.0' } })).toEqual([
    expect.stringMatching(/^warn .*is older.*agents install mine/),
  ]);
});
