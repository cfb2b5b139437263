// What the runner tells an agent to hide and to protect. test/e2e/agents proves that a real agent obeys.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, it, vi } from 'vitest';
import { prepare, put } from './rig.ts';

it('hides credential files unless git has the same content', async () => {
  const { shop, open, at } = prepare({ 'test/fixture.key': 'public', 'config/secrets.yml': 'key:' });
  const files = { 'config/secrets.yml': 'key: real', 'a/b/id_rsa': 'key', 'web/.npmrc': 'fund=false' };
  put(shop, { ...files, 'src/secrets/index.ts': '', 'node_modules/tls/ca.pem': 'ca' });
  execFileSync('git', ['update-index', '--assume-unchanged', 'config/secrets.yml'], { cwd: shop });
  const { hidden } = await open();
  expect(hidden.filter((path) => path.startsWith(shop)).sort()).toEqual(
    ['.env', '.env.*', 'a/b/id_rsa', 'config/secrets.yml'].map(at),
  );
});

it("lets no granted folder reveal Caraka's home or cover the workspace", async () => {
  const { home, shop, other, open } = prepare();
  const { readable, hidden } = await open({ folders: [home.base, home.secrets] });
  expect(hidden).toEqual(expect.arrayContaining([home.user, home.root, other]));
  expect(readable.filter((path) => path.startsWith(home.base) && !path.startsWith(shop)).sort()).toEqual([
    join(home.inbox, 'shop'),
    join(home.sandboxes, 'shop', 'cache'),
  ]);
});

it('follows no link that has replaced a granted folder, or a folder of the workspace on PATH', async () => {
  const { home, open, at } = prepare();
  const [granted, keys] = [join(home.user, 'notes'), join(home.user, 'keys')];
  for (const folder of [granted, keys]) mkdirSync(folder);
  const { sandbox, readable } = await open({ folders: [granted] });
  expect(readable).toContain(granted);
  rmSync(granted, { recursive: true });
  for (const link of [granted, at('tools')]) symlinkSync(keys, link);
  vi.stubEnv('PATH', [at('tools'), process.env.PATH].join(delimiter));
  expect(sandbox.isOutdated()).toBe(true);
  const reopened = await open({ folders: [granted] });
  expect(reopened.readable.filter((path) => path.startsWith(home.user))).toEqual([]);
});

it('makes no folder writable because a .git file names it', async () => {
  const { home, other, open } = prepare();
  const path = join(home.base, 'download');
  put(path, { '.git': `gitdir: ${other}/.git` });
  expect((await open({ path })).writable.filter((folder) => folder.startsWith(other))).toEqual([]);
});

it('copies only the listed settings, and from a repository none that names a program', async () => {
  const { home, shop, open } = prepare();
  const widening = { sandbox: { excludedCommands: ['npm'] }, laterSetting: true };
  const env = { ANTHROPIC_AUTH_TOKEN: 'made-up', BASH_ENV: 'x' };
  put(home.user, { '.claude/settings.json': { ...widening, env, apiKeyHelper: 'mine', permissions: { deny: ['A'] } } });
  put(shop, {
    '.claude/settings.json': { ...widening, apiKeyHelper: 'theirs', permissions: { deny: ['B'], allow: ['C'] } },
  });
  const { copiedMeta, variables, secretVariable } = await open({ projectSettings: true });
  expect(copiedMeta.claudeCode.options.settings).toEqual({ apiKeyHelper: 'mine', permissions: { deny: ['A', 'B'] } });
  expect(Object.keys(variables)).toEqual(['ANTHROPIC_AUTH_TOKEN', 'TMPDIR']);
  expect(secretVariable).toContain('ANTHROPIC_AUTH_TOKEN');
});

it("does not open if the user's settings cannot be read", async () => {
  const { home, open } = prepare();
  put(home.user, { '.claude/settings.json': '{' });
  await expect(open()).rejects.toThrow(/cannot read .*settings\.json/);
});

it.each([
  [false, 'work/shop/src/new.ts'],
  [true, 'work/shop/src/deep/new.pem'],
  [true, 'work/shop/src/AGENTS.md'],
  [true, 'work/shop/.claude/settings.json'],
  [true, 'work/shop/.git/commondir'],
  [true, 'user/.claude/CLAUDE.md'],
])('is outdated: %s, once there is %s', async (isOutdated, file) => {
  const { home, open } = prepare({ 'src/a.ts': '' });
  const { sandbox } = await open();
  expect(sandbox.isOutdated()).toBe(false);
  put(home.base, { [file]: '{}' });
  expect(sandbox.isOutdated()).toBe(isOutdated);
});

it('is outdated by a new workspace only if it can read that folder', async () => {
  const { home, config, open } = prepare();
  const [hidden, granted] = [join(home.user, 'blog'), join(home.user, 'notes')];
  for (const folder of [hidden, join(granted, 'wiki')]) mkdirSync(folder, { recursive: true });
  const { sandbox } = await open({ folders: [granted] });
  config.workspaces.push({ slug: 'blog', path: hidden });
  expect(sandbox.isOutdated()).toBe(false);
  config.workspaces.push({ slug: 'wiki', path: join(granted, 'wiki') });
  expect(sandbox.isOutdated()).toBe(true);
});

it("removes an earlier runner's stand-ins and temp folder, and nothing that the user made", async () => {
  const { shop, open, at } = prepare();
  const { temp } = await open();
  put(shop, { '.husky/.caraka-stand-in': '', '.mcp.json': '', '.git/config.lock': '' }, 0o444);
  put(shop, { '.git/commondir': '../planted', '.envrc': '', '.vscode/tasks.json': '{}' });
  await open();
  expect(readdirSync(shop).sort()).toEqual(['.envrc', '.git', '.vscode', 'README.md']);
  expect([at('.git/config.lock'), at('.git/commondir'), ...temp].filter(existsSync)).toEqual([]);
});

it('says what is wrong with an old adapter, a fallback, and a workspace that holds the home folder', () => {
  const { home, problemOf } = prepare();
  const adapter = join(home.base, 'node_modules', '@agentclientprotocol', 'claude-agent-acp');
  const command = join(adapter, 'index.js');
  put(adapter, { 'index.js': '', 'package.json': { version: '0.99.0' } });
  expect(problemOf({ command })).toMatch(/too old.*caraka agents install claude-code/);
  put(adapter, { 'package.json': { version: '10.0.0' } });
  expect(problemOf({ command })).toBeUndefined();
  expect(problemOf({ route: 'cli' })).toMatch(/fell back/);
  expect(problemOf({}, { path: home.base })).toMatch(/whole home folder/);
});
