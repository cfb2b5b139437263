import { spawn, spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { hasTools } from '../support/tools.ts';
import { commandIn } from './command.ts';
import { prepare } from './fixture.ts';

let rig;
let root;
let tools;
let printed;

const unescapeXml = (text) => text.replace(/&#(\d+);/g, (_, code) => String.fromCodePoint(code));

// Node, the agent and its tool come from a version manager, through a link that lasts only as long as the shell.
beforeAll(async () => {
  rig = await prepare();
  const { home, agent, tg } = rig;
  tools = join(home.user, 'my "versions" 100%h $HOME é&', 'bin');
  mkdirSync(tools, { recursive: true });
  symlinkSync(process.execPath, join(home.user, 'node'));
  writeFileSync(join(tools, 'its-tool'), '#!/bin/sh\n', { mode: 0o755 });
  writeFileSync(join(tools, 'my-agent'), '#!/bin/sh\nits-tool && exec node "$@"\n', { mode: 0o755 });
  const link = join(home.user, 'fnm_multishells');
  symlinkSync(join(tools, '..'), link);
  home.writePreset({ id: 'scripted', acp: { ...agent.preset.acp, command: 'my-agent' } });
  home.writeSecret('telegram.token', tg.token);
  root = join(home.base, "it's 50%u home");
  renameSync(home.root, root);
  Object.assign(rig.env, { CARAKA_HOME: root });

  const caraka = commandIn({
    ...rig.env,
    PATH: `${link}/bin:${home.user}`,
    HTTPS_PROXY: 'http://me:hunter2@127.0.0.1:9',
  });
  const managers = ['systemd', 'launchd', 'schtasks'];
  printed = Object.fromEntries(
    await Promise.all(managers.map(async (name) => [name, await caraka('service', '--print', name)])),
  );
  rmSync(link);
});
afterAll(() => rig.close());

it('prints no secret, and says which it left out', () => {
  for (const { code, stdout, stderr } of Object.values(printed)) {
    expect(code).toBe(0);
    expect(stdout + stderr).not.toMatch(/hunter2|made-up-token/);
    expect(stderr).toMatch(/CARAKA_TELEGRAM_TOKEN, HTTPS_PROXY/);
  }
});

it.runIf(hasTools('systemd-analyze'))('prints a unit that systemd accepts and reads as meant', () => {
  const unit = join(rig.home.base, 'caraka.service');
  writeFileSync(unit, printed.systemd.stdout);
  const verify = (env) =>
    spawnSync('systemd-analyze', ['verify', unit], { encoding: 'utf8', env: { ...process.env, ...env } });
  const { status, stderr } = verify();
  expect([status, stderr.split('\n').filter((line) => line.includes('caraka.service'))]).toEqual([0, []]);
  expect(verify({ SYSTEMD_LOG_LEVEL: 'debug' }).stdout).toContain(`Environment: PATH=${tools}:`);
});

it('gives launchd the same paths', () => {
  const strings = [...printed.launchd.stdout.matchAll(/<string>([^<>]*)<\/string>/g)].map(([, text]) =>
    unescapeXml(text),
  );
  expect(strings).toEqual(expect.arrayContaining([root, 'start', expect.stringContaining(tools)]));
  expect(printed.launchd.stdout).not.toMatch(/&(?!#\d+;)/);
});

function systemdCommand() {
  const words = (key) =>
    printed.systemd.stdout
      .split('\n')
      .filter((line) => line.startsWith(key))
      .flatMap((line) => line.match(/"(\\.|[^"])*"/g).map((word) => JSON.parse(word).replaceAll('%%', '%')));
  return ['/usr/bin/env', ...words('Environment='), ...words('ExecStart=')];
}

function schtasksCommand() {
  const line = unescapeXml(/<Arguments>(.*)<\/Arguments>/.exec(printed.schtasks.stdout)[1]);
  return ['/bin/sh', '-c', /--exec \/bin\/sh -c "([^"%]*)"$/.exec(line)[1]];
}

it.each([systemdCommand, schtasksCommand])(
  'finds Node, the agent and its tools under a bare PATH: %o',
  async (commandOf) => {
    const [program, ...words] = commandOf();
    spawn(program, words, { cwd: '/', env: { HOME: rig.home.user, PATH: '/nowhere' }, stdio: 'ignore' });
    await rig.ready();
    rig.owner.say(rig.agent.script([{ say: 'Found.' }]).prompt);
    await rig.owner.sees('Found.');
    await rig.caraka('stop');
  },
);

it('names an agent that the service would not find', async () => {
  expect((await rig.caraka('service --print systemd')).stderr).toContain('would not find scripted');
});

it('keeps launchd from throttling Caraka, and names the workspaces that macOS would close to it', async () => {
  expect(printed.launchd.stdout).toContain('<key>ProcessType</key><string>Interactive</string>');
  const { user } = rig.home;
  const folders = { docs: 'Documents/shop', desk: 'Desktop', near: 'Documents-old/shop', down: 'Downloads/x' };
  for (const folder of Object.values(folders)) mkdirSync(join(user, folder), { recursive: true });
  symlinkSync(join(user, folders.down), join(user, 'linked'));
  const workspaces = Object.entries({ ...folders, down: 'linked' }).map(([slug, folder]) => ({
    slug,
    path: join(user, folder),
    agent: 'scripted',
  }));
  const config = readFileSync(join(root, 'config.yaml'));
  onTestFinished(() => writeFileSync(join(root, 'config.yaml'), config));
  writeFileSync(join(root, 'config.yaml'), JSON.stringify({ workspaces }));
  const warned = async (manager) => (await rig.caraka(`service --print ${manager}`)).stderr.match(/@\w+(?=.*macOS)/g);
  expect(await warned('launchd')).toEqual(['@docs', '@desk', '@down']);
  expect(await warned('systemd')).toBeNull();
});
