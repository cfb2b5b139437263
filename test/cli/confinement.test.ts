// A channel under `caraka start`, and what code that runs inside it can reach.
import { spawn, spawnSync } from 'node:child_process';
import { appendFileSync, existsSync, mkdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { systemFlags } from '../../cli/bridge/confine/system.ts';
import { readJsonFile } from '../../shared/base/files.ts';
import { isAlive } from '../../shared/base/process.ts';
import { BUBBLEWRAP_BASE_FLAGS } from '../../shared/presets/programs.ts';
import { MAX_LOG_FILE_BYTES } from '../../shared/runtime/log.ts';
import { baileysPlatform } from '../conformance/drivers/whatsapp.ts';
import { makeHome } from '../support/home.ts';
import { machineAllows } from '../support/tools.ts';
import { until } from '../support/until.ts';
import { filesHolding, isRunning, prepare, type Rig, ROOT } from './fixture.ts';

const CHANNEL = 'channel-telegram';
const canConfine = machineAllows('use bubblewrap', ['bwrap', ...BUBBLEWRAP_BASE_FLAGS, 'true']);
const ENVIRONMENT = {
  NODE_OPTIONS: `--require "${join(ROOT, 'test/cli/confinement-probe.cjs')}"`,
  AGENT_API_KEY: 'made-up-agent-key',
  CARAKA_WHATSAPP_TOKEN: 'made-up-whatsapp-token',
  NO_PROXY: 'example.invalid',
};

async function start(rig: Rig) {
  const host = rig.begin('start');
  await host.prints(/Ctrl-C/);
  return host;
}

async function prepareForTest(environment = {}) {
  const rig = await prepare(environment);
  onTestFinished(rig.close);
  return rig;
}

/** Has the running channel make the attempts, and resolves to their outcomes. */
async function attempt(rig: Rig, ...attempts: [action: string, target?: string | number][]) {
  const pids = await rig.ready();
  const folder = join(rig.home.channels, 'telegram');
  rmSync(join(folder, 'outcomes'), { force: true });
  writeFileSync(join(folder, 'attempts'), JSON.stringify(attempts));
  process.kill(pids[CHANNEL], 'SIGUSR2');
  return until('the outcomes', () => readJsonFile<unknown[]>(join(folder, 'outcomes')));
}

async function exchangeMessages({ owner, agent }: Rig, answer: string) {
  owner.say(agent.script([{ say: answer }]).prompt);
  await owner.sees(answer);
}

async function doctorOn(rig: Rig) {
  const { checks } = JSON.parse((await rig.caraka('doctor --json')).stdout);
  return checks.filter(({ check }) => check === 'containment').at(-1);
}

describe.runIf(canConfine)('a confined channel', () => {
  let rig: Rig;
  beforeAll(async () => {
    rig = await prepare(ENVIRONMENT);
    rig.home.writeSecret('discord.token', 'made-up-discord-token');
    mkdirSync(join(rig.home.user, '.ssh'));
    writeFileSync(join(rig.home.user, '.ssh', 'id_ed25519'), 'made-up-ssh-key');
    await start(rig);
    writeFileSync(join(rig.home.run, 'dashboard.7718.door'), '{}');
  });
  afterAll(() => rig.close());

  it('reads no other secret, no database and no workspace', async () => {
    const { home, config } = rig;
    const { gateway } = await rig.ready();
    const paths = [
      ...['approval.key', 'discord.token', 'environment.json'].map((name) => join(home.secrets, name)),
      join(home.secrets, 'peers', 'channel-whatsapp', 'storage.key'),
      home.database,
      home.spool,
      join(home.secrets, 'peers', 'agent-runner', 'enrolment.json'),
      join(home.logs, 'gateway.log'),
      join(home.run, 'dashboard.7718.door'),
      join(config.workspaces[0].path, 'README.md'),
      join(home.user, '.ssh', 'id_ed25519'),
      `/proc/${gateway}/environ`,
      `/proc/${gateway}/root${home.database}`,
      '/etc/passwd',
    ];
    expect(paths.filter((path) => !existsSync(path))).toEqual([]);
    const outcomes = await attempt(rig, ...paths.map((path): [string, string] => ['read', path]));
    expect(outcomes).toEqual(paths.map(() => 'ENOENT'));
  });

  it("has its own token and the proxy settings, and nothing else of the user's environment", async () => {
    const [environment] = await attempt(rig, ['environment']);
    expect(environment).toMatchObject({ CARAKA_TELEGRAM_TOKEN: rig.tg.token, NO_PROXY: 'example.invalid' });
    expect(JSON.stringify(environment)).not.toMatch(/made-up-(agent|whatsapp)|PM2_HOME/);
  });

  it('writes only its own state, and reaches only the gateway', async () => {
    const { home } = rig;
    const { gateway } = await rig.ready();
    expect(
      await attempt(rig, ['write', join(home.channels, 'telegram', 'note')], ['connect', home.socketFile]),
    ).toEqual(['ok', 'ok']);
    const outcomes = await attempt(
      rig,
      ['write', join(home.run, 'applied-config.yaml')],
      ['write', home.config],
      ['write', join(home.run, 'gateway.json')],
      ['write', join(home.run, 'launch')],
      ['write', join(ROOT, 'dist', 'gateway.cjs')],
      ['write', '/proc/sys/kernel/hostname'],
      ['remove', home.socketFile],
      ['remove', join(home.run, 'shared', 'gateway.sock')],
      ['remove', join(home.run, `${CHANNEL}.json`)],
      ['remove', join(home.logs, `${CHANNEL}.log`)],
      ['link', join(home.secrets, 'peers', CHANNEL, 'link')],
      ['connect', join(home.pm2, 'rpc.sock')],
      ['signal', gateway],
    );
    expect(outcomes).not.toContain('ok');
    expect(await attempt(rig, ['pm2'])).toEqual(['undefined']);
  });

  it('carries messages, and files both ways', async () => {
    const { tg, agent, owner } = rig;
    const answer = `start ${'word '.repeat(40_000)}end`;
    const task = agent.script([{ say: answer }]);
    tg.document('notes.txt', 'Sent from the phone.', { caption: task.prompt });
    await until('the whole answer', () => owner.news().some(({ file }) => `${file?.bytes}`.includes(answer)));
    expect(filesHolding(rig.home.inbox, 'Sent from the phone.')).toHaveLength(1);
  });

  it('reaches a gateway that has restarted, without a restart of its own', async () => {
    const before = await rig.ready();
    expect((await rig.caraka('ctl restart gateway')).code).toBe(0);
    await exchangeMessages(rig, 'After the restart.');
    expect((await rig.ready())[CHANNEL]).toBe(before[CHANNEL]);
  });

  it('rotates its log, which `caraka ctl logs` shows as its own whatever it claims', async () => {
    const path = join(rig.home.logs, `${CHANNEL}.log`);
    const forged = { time: new Date(), level: '\u001b[2J', service: 'gateway', message: 'forged' };
    appendFileSync(path, `${' '.repeat(MAX_LOG_FILE_BYTES)}\n{"time":"now"}\n${JSON.stringify(forged)}\n`);
    expect((await rig.caraka('ctl restart telegram')).code).toBe(0);
    expect(statSync(path).size).toBeLessThan(MAX_LOG_FILE_BYTES);
    const { stdout } = await rig.caraka('ctl logs telegram');
    expect(stdout).toMatch(
      /channel-telegram forged\n(.*\n)*.*channel-telegram stopped\n(.*\n)*.*channel-telegram ready/,
    );
    expect(stdout).not.toContain('\u001b[2J');
  });

  // The first process of a namespace is immune to the signals that it sends itself.
  it('is restarted if Node aborts', async () => {
    const { [CHANNEL]: pid } = await rig.ready();
    writeFileSync(join(rig.home.channels, 'telegram', 'attempts'), '[["abort"]]');
    process.kill(pid, 'SIGUSR2');
    await until('the channel to end', () => !isRunning(pid));
    await exchangeMessages(rig, 'After the abort.');
  });

  it('is reported by `caraka doctor`', async () => {
    expect(await doctorOn(rig)).toMatchObject({ status: 'ok', message: expect.stringContaining('are confined') });
  });
});

describe.runIf(canConfine)('confinement', () => {
  it('lets no report choose the process that is stopped, or the pm2 that is asked', async () => {
    const rig = await prepareForTest();
    await start(rig);
    const bystander = spawn('sleep', ['600']);
    onTestFinished(() => void bystander.kill());
    const { pid, pm2Home } = rig.statusFile(CHANNEL);
    const path = join(rig.home.run, `${CHANNEL}.report`);
    const forged = { name: 'gateway', pid: bystander.pid, 'child-pid': bystander.pid, pm2Home: rig.home.base };
    writeFileSync(path, JSON.stringify({ ...readJsonFile<object>(path), ...forged }));
    expect(rig.statusFile(CHANNEL)).toMatchObject({ name: CHANNEL, pid, pm2Home });

    writeFileSync(path, JSON.stringify({ ...readJsonFile<object>(path), birth: undefined, startedAt: Date.now() }));
    expect((await rig.caraka('stop')).code).toBe(0);
    expect([isRunning(pid), bystander.signalCode]).toEqual([false, null]);
  });

  it('keeps a channel stopped that refuses its token, and starts it with the one that replaces it', async () => {
    const rig = await prepareForTest({ CARAKA_TELEGRAM_TOKEN: '' });
    rig.home.writeSecret('telegram.token', rig.tg.token);
    await start(rig);
    rig.home.writeSecret('telegram.token', `"${rig.tg.token}"`);
    expect((await rig.caraka('ctl restart telegram')).code).toBe(78);
    const { restarts } = rig.statusFile(CHANNEL);
    await until('the channel to end', () => !isAlive(rig.statusFile(CHANNEL)));

    rmSync(join(rig.home.secrets, 'telegram.token'));
    rig.home.writeSecret('telegram.token', rig.tg.token);
    expect((await rig.caraka('ctl start telegram')).code).toBe(0);
    expect(rig.statusFile(CHANNEL)).toMatchObject({ isConfined: true, restarts: restarts + 1 });
    await exchangeMessages(rig, 'With the new token.');
  });

  it("keeps Baileys' session, and moves the state of an earlier release", async () => {
    const whatsapp = await baileysPlatform({ isSelfContained: true });
    onTestFinished(whatsapp.close);
    const rig = await prepareForTest();
    whatsapp.prepare(rig.home);
    rig.home.writeConfig({ ...rig.config, telegram: undefined, ...whatsapp.config });
    writeFileSync(join(rig.home.root, 'whatsapp-users.json'), '[]');
    await start(rig);
    expect(rig.statusFile('channel-whatsapp').isConfined).toBe(true);
    await whatsapp.say(rig.agent.script([{ say: 'From inside.' }]).prompt);
    await until('the answer', () => whatsapp.seen().some(({ text }) => text.includes('From inside.')));
    expect(existsSync(join(rig.home.channels, 'whatsapp', 'whatsapp-users.json'))).toBe(true);

    whatsapp.fake.drop(401);
    await until('the channel to give up', () => rig.statusFile('channel-whatsapp').state === 'failed');
    expect(existsSync(join(rig.home.secrets, 'whatsapp', 'creds.json'))).toBe(false);
  });

  it('is left out, and `caraka doctor` says why, if Node cannot start inside it', async () => {
    const rig = await prepareForTest();
    const preload = join(rig.home.base, 'preload.cjs');
    writeFileSync(preload, "require('./beside.cjs');");
    writeFileSync(join(rig.home.base, 'beside.cjs'), '');
    await rig.begin('start', { NODE_OPTIONS: `--require ${preload}` }).prints(/Ctrl-C/);
    await exchangeMessages(rig, 'Unconfined.');
    expect(await doctorOn(rig)).toMatchObject({ status: 'warn', message: expect.stringContaining('beside.cjs') });
  });

  it('masks a workspace that lies in a visible folder', () => {
    const home = makeHome();
    onTestFinished(home.remove);
    const path = home.makeWorkspace('shop');
    const flags = systemFlags(home, { workspaces: [{ path }] }, { SSL_CERT_DIR: join(home.base, 'work') });
    const isVisible = (file: string) =>
      spawnSync('bwrap', [...flags, process.execPath, '-e', 'fs.statSync(process.argv[1])', file]).status === 0;
    expect([isVisible(join(home.base, 'work')), isVisible(join(path, 'README.md'))]).toEqual([true, false]);
  });
});

it('gives a channel only its own variables with `containment: false` too, and `caraka doctor` warns', async () => {
  const rig = await prepareForTest(ENVIRONMENT);
  rig.home.writeConfig({ ...rig.config, containment: false });
  await start(rig);
  const [outcome, environment] = await attempt(rig, ['read', rig.home.database], ['environment']);
  expect(outcome).toBe('ok');
  expect(JSON.stringify(environment)).not.toMatch(/made-up-(agent|whatsapp)/);
  expect(await doctorOn(rig)).toMatchObject({ status: 'warn', message: expect.stringContaining('not confined') });
});
