import { execFileSync } from 'node:child_process';
import {
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import Ajv from 'ajv';
import { describe, expect, it, onTestFinished } from 'vitest';
import { parse } from 'yaml';
import { makeHome } from '../support/home.ts';
import { hasTools } from '../support/tools.ts';
import { commandIn } from './command.ts';
import { isRunning, prepare } from './fixture.ts';

function newHome() {
  const home = makeHome();
  onTestFinished(home.remove);
  return { home, caraka: commandIn(home.env) };
}

describe('every verb', () => {
  it('answers a home with nothing in it without a stack trace, and writes nothing', async () => {
    const { home, caraka } = newHome();
    const lines = [
      'audit',
      'audit verify',
      'backup /dev/null/x',
      'workspace list',
      'service --print systemd',
      'lock',
      'start',
      'ctl restart',
    ];
    for (const { code, stderr } of await Promise.all(lines.map((line) => caraka(...line.split(' '))))) {
      expect([1, 78]).toContain(code);
      expect(stderr).toMatch(/^.+\n$/);
    }
    expect([...readdirSync(home.secrets), existsSync(home.database)]).toEqual([false]);
  });
});

describe('completion', () => {
  // biome-ignore-start lint/suspicious/noTemplateCurlyInString: these are the shells' own.
  const ASK = {
    bash: 'eval "$SCRIPT"; read -ra COMP_WORDS <<< "$LINE"; COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _caraka caraka "${COMP_WORDS[COMP_CWORD]}" "${COMP_WORDS[COMP_CWORD - 1]}"; printf "%s\\n" "${COMPREPLY[@]}"',
    zsh: 'compdef() {}; _describe() { print -l -- ${(M)${offered%%:*}:#$PREFIX*} }; eval "$SCRIPT"; words=(${=LINE}); CURRENT=$#words; PREFIX=$words[-1]; _caraka',
    fish: 'echo $SCRIPT | source; complete -C $LINE | cut -f1',
  };
  // biome-ignore-end lint/suspicious/noTemplateCurlyInString: as above.
  for (const [shell, ask] of Object.entries(ASK))
    it.runIf(hasTools(shell))(`offers verbs, options and their values in ${shell}`, async () => {
      const { home, caraka } = newHome();
      const SCRIPT = (await caraka('completion', shell)).stdout;
      const offered = (LINE) =>
        execFileSync(shell, ['-c', ask], {
          env: { ...home.env, SCRIPT, LINE },
          cwd: home.logs,
          encoding: 'utf8',
        }).trim();
      expect(offered('caraka work')).toBe('workspace');
      expect(offered('caraka audit ver')).toBe('verify');
      expect(offered('caraka audit --fol')).toBe('--follow');
      expect(offered('caraka audit export --since 2h --format c')).toBe('csv');
      expect(offered('caraka schema pre')).toBe('preset');
    });
});

it('prints schemas that take what Caraka takes, and mark mistakes', async () => {
  const { caraka } = newHome();
  const validator = async (file) =>
    new Ajv({ strict: false, validateFormats: false }).compile(JSON.parse((await caraka('schema', file)).stdout));
  const [config, preset] = await Promise.all(['config', 'preset'].map(validator));
  const good = [...readFileSync('docs/running.md', 'utf8').matchAll(/^```yaml\n(.*?)^```/gms)].map(([, text]) => text);
  good.push('workspace: { name: shop, path: x }\nagent: { adapter: claude-agent-acp }');
  good.push('workspaces: [{ slug: Shop, path: x }]\ntelegram: { allowFrom: [88123456], allowChats: [-100] }');
  for (const text of good) expect(config(parse(text)) || config.errors).toBe(true);
  for (const text of [
    'language: en',
    'workspace: { path: x }\nlimit: {}',
    'workspace: { path: x }\ntelegram: { allowFrom: ["@me"] }',
  ])
    expect(config(parse(text)), text).toBe(false);
  for (const file of readdirSync('presets/agents').filter((name) => name.endsWith('.yaml')))
    expect(preset(parse(readFileSync(join('presets/agents', file), 'utf8'))) || preset.errors).toBe(true);
  expect(preset({ id: 'mine', acp: { comand: 'x' } })).toBe(false);
});

it('adds, lists and removes workspaces, and keeps the rest of the config', async () => {
  const { home, caraka } = newHome();
  const [shop, blog] = ['shop', 'My Blog'].map((name) => home.makeWorkspace(name));
  const original = `# Mine\nworkspaces:\n  - slug: shop # the day job\n    path: ${shop}\n    agent: sample\n`;
  writeFileSync(home.config, original);
  const refusal = async (...words) => (await caraka('workspace', ...words)).stderr;
  expect(await refusal('remove', 'shop')).toContain('only workspace');
  expect(await refusal('add', shop)).toContain('already the workspace @shop');
  expect(await refusal('add', blog, '--name', 'SHOP')).toContain('another --name');
  expect(await refusal('add', home.secrets)).toContain('own files');
  for (const wide of ['~', '/']) expect(await refusal('add', wide)).toContain('all your files');
  expect((await caraka('workspace', 'add', blog)).code).toBe(0);
  expect(JSON.parse((await caraka('workspace', 'list', '--json')).stdout)[1]).toMatchObject({
    slug: 'my-blog',
    path: blog,
    agent: 'sample',
  });
  expect((await caraka('workspace', 'remove', '@My-Blog')).code).toBe(0);
  expect(readFileSync(home.config, 'utf8')).toBe(original);
  expect(existsSync(blog)).toBe(true);
});

describe('uninstall', () => {
  it('asks, stops the bridge, and removes only what is Caraka’s', async () => {
    const rig = await prepare();
    onTestFinished(rig.close);
    const { home } = rig;
    const [{ path: shop }] = rig.config.workspaces;
    writeFileSync(join(home.root, 'notes.txt'), 'mine');
    symlinkSync(shop, home.agents);
    for (const name of ['baileys', 'whatsapp-journal']) mkdirSync(join(home.root, name));
    mkdirSync(join(home.sandboxes, 'shop/cache/module'), { recursive: true });
    chmodSync(join(home.sandboxes, 'shop/cache'), 0o555);
    for (const name of ['discord.json', 'whatsapp-gate.json', 'whatsapp-users.json'])
      writeFileSync(join(home.root, name), '{}');
    await rig.caraka('start --detach');
    const pids = Object.values(await rig.ready());
    expect(await rig.caraka('uninstall')).toMatchObject({ code: 1, stderr: expect.stringContaining('--yes') });
    expect(pids.every(isRunning)).toBe(true);
    expect((await rig.caraka('uninstall --yes')).code).toBe(0);
    expect((await rig.status()).running).toBe(false);
    expect(readdirSync(home.root).filter((name) => name !== 'agents')).toEqual(['notes.txt']);
    expect(existsSync(join(shop, 'README.md'))).toBe(true);
  });

  it('leaves a folder alone that only has the same names in it', async () => {
    const { home, caraka } = newHome();
    writeFileSync(home.config, 'site: mine\n');
    mkdirSync(home.agents);
    chmodSync(home.logs, 0o755);
    await caraka('doctor', '--fix');
    expect(statSync(home.logs).mode & 0o777).toBe(0o755);
    expect((await caraka('uninstall', '--yes')).stdout).toContain('nothing to remove');
    expect([home.config, home.agents, home.logs].every((path) => existsSync(path))).toBe(true);
  });
});

it('does not set up in a folder that is in other use', async () => {
  const { home, caraka } = newHome();
  mkdirSync(join(home.root, 'src'));
  expect(await caraka('init')).toMatchObject({ code: 78, stderr: expect.stringContaining('holds other folders') });
});
