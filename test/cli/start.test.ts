import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterEach, beforeEach, describe, expect, it } from 'vitest';
import { startBridge } from '../support/bridge.ts';
import { shell } from '../support/fakes/agent.ts';
import { startTiten } from '../support/fakes/titen.ts';
import { until } from '../support/until.ts';
import { filesHolding, isRunning, prepare, type Rig, SERVICES } from './fixture.ts';

describe('in the foreground', () => {
  let rig: Rig;
  let host: ReturnType<Rig['begin']>;
  beforeEach(async () => {
    rig = await prepare({ AGENT_API_KEY: 'made-up-agent-key', autorestart: 'false', npm_lifecycle_event: 'start' });
    host = rig.begin('start');
    await host.prints(/Caraka is running/);
  });
  afterEach(async () => {
    host.child.kill();
    await host.done;
    const holders = [rig.tg.token, 'made-up-agent-key'].flatMap((secret) => filesHolding(rig.home.root, secret));
    await rig.close();
    expect(holders).toEqual([]);
  });

  it('shows each service, the bot and the workspaces, and no token', async () => {
    const { services, workspaces, running } = await rig.status();
    expect(running).toBe(true);
    expect(services.map(({ name, state, restarts }) => [name, state, restarts])).toEqual(
      SERVICES.map((name) => [name, 'ready', 0]),
    );
    expect(workspaces).toMatchObject([{ slug: 'shop', agent: 'scripted' }]);
    const { code, stdout } = await rig.caraka('status');
    expect(code).toBe(0);
    expect(stdout).toMatch(new RegExp(`channel-telegram +ready +${services[2].pid} .*@${rig.tg.bot.username}`));
    expect(stdout).not.toContain(rig.tg.token);
  });

  it("gives agents the user's environment, and nothing of Caraka's or pm2's", async () => {
    const { env } = await rig.agent.event('start');
    expect(env).toMatchObject({ AGENT_API_KEY: 'made-up-agent-key' });
    expect(Object.keys(env).filter((name) => /^(CARAKA_|PM2_|pm_|MALLOC_|npm_)/.test(name))).toEqual([]);
    const pids = Object.values(await rig.ready()).join(',');
    expect(execFileSync('ps', ['-o', 'args=', '-p', pids], { encoding: 'utf8' })).not.toContain(rig.tg.token);
  });

  it.each(['start', 'start --detach'])('refuses a second `%s`', async (words) => {
    const { code, stderr } = await rig.caraka(words);
    expect([code, stderr]).toEqual([1, expect.stringContaining(`already running (pid ${host.child.pid})`)]);
  });

  it('brings a killed service back every time, with its token', async () => {
    for (let kills = 1; kills <= 6; kills++) {
      process.kill(rig.statusFile('channel-telegram').pid, 'SIGKILL');
      await until('its return', () => {
        const { restarts, state } = rig.statusFile('channel-telegram');
        return restarts === kills && state === 'ready';
      });
    }
    rig.owner.say('hello');
    await rig.owner.sees('Noted.');
  });

  it('stops and starts one service', async () => {
    const before = await rig.ready();
    expect((await rig.caraka('ctl stop telegram')).code).toBe(0);
    expect((await rig.status()).services[2]).toMatchObject({ state: 'stopped', pid: null });
    expect(isRunning(before['channel-telegram'])).toBe(false);
    expect((await rig.caraka('ctl start channel-telegram', { CARAKA_TELEGRAM_TOKEN: '' })).code).toBe(0);
    expect(await rig.ready()).toMatchObject({ gateway: before.gateway, 'agent-runner': before['agent-runner'] });
    expect(await rig.caraka('ctl stop nope')).toMatchObject({ code: 1, stderr: expect.stringContaining('gateway') });
  });

  it('kills a service that hangs in its stop, and shows it as stopped', async () => {
    const { pid } = rig.statusFile('channel-telegram');
    process.kill(pid, 'SIGSTOP');
    expect((await rig.caraka('ctl stop telegram')).code).toBe(0);
    expect([isRunning(pid), (await rig.status()).services[2].state]).toEqual([false, 'stopped']);
    expect((await rig.caraka('ctl start telegram')).code).toBe(0);
  });

  it('restarts into a changed config, and never into a broken one', async () => {
    const before = await rig.ready();
    rig.home.writeConfig({ ...rig.config, langauge: 'id' });
    expect(await rig.caraka('ctl restart')).toMatchObject({ code: 78, stderr: expect.stringContaining('langauge') });
    expect((await rig.status()).problem).toContain('langauge');
    expect(await rig.ready()).toEqual(before);

    rig.home.writeConfig({ ...rig.config, telegram: undefined });
    expect((await rig.caraka('ctl restart')).code).toBe(0);
    expect(Object.keys(await rig.ready())).toEqual(['gateway', 'agent-runner']);
    rig.home.writeConfig(rig.config);
    expect((await rig.caraka('ctl restart')).stdout).toContain('channel-telegram ready');
  });

  it('stops and starts a channel as the config changes, and leaves the other services running', async () => {
    const { 'channel-telegram': channel, ...core } = await rig.ready();
    rig.home.writeConfig({ ...rig.config, telegram: undefined });
    await until('the channel to stop', () => !isRunning(channel));
    expect(await rig.ready()).toEqual(core);
    // Where agents are not contained, a new channel waits for the operator.
    if (rig.statusFile('agent-runner').containment.state !== 'on') return;
    rig.home.writeConfig(rig.config);
    await until('the channel to start', () => rig.statusFile('channel-telegram').state === 'ready');
    expect(await rig.ready()).toMatchObject(core);
  });

  it('runs the titen service only while the config names Titen', async ({ onTestFinished }) => {
    const titen = await startTiten();
    onTestFinished(titen.close);
    rig.home.writeConfig({ ...rig.config, memory: { provider: 'titen', endpoint: titen.endpoint } });
    expect((await rig.caraka('ctl restart')).stdout).toContain('titen ready');
    expect(Object.keys(await rig.ready())).toEqual([...SERVICES, 'titen']);
    expect((await rig.caraka('ctl stop titen')).stdout).toContain('titen stopped');
    expect((await rig.caraka('ctl start titen')).stdout).toContain('titen ready');
    expect((await rig.caraka('ctl logs titen')).stdout).toContain('titen ready');
    rig.home.writeConfig(rig.config);
    await rig.caraka('ctl restart');
    expect(Object.keys(await rig.ready())).toEqual(SERVICES);
  });

  it('opens and closes a timed grant from the terminal', async () => {
    expect(await rig.caraka('trust shop --for 30m')).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('shop'),
    });
    const task = rig.agent.script([{ ask: shell('npm test') }, { say: 'Tested.' }]);
    rig.owner.say(task.prompt);
    expect((await task.event('outcome')).outcome).toBe('allow_once');
    await rig.owner.sees('Tested.');
    expect((await rig.caraka('lock')).code).toBe(0);
    expect((await rig.caraka('trust shop --for 2h')).code).toBe(1);
    expect((await rig.caraka('trust nowhere --for 5m')).code).toBe(1);
    expect(await rig.caraka('trust shop --for soon')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('30m'),
    });
  });

  it('stops in order, tells the chat, and leaves no process and no secret behind', async () => {
    const pids = Object.values(await rig.ready());
    const task = rig.agent.script([{ ask: shell('npm test') }]);
    rig.owner.say(task.prompt);
    await rig.owner.card('npm test');
    rig.owner.mark();
    host.child.kill('SIGTERM');
    expect((await host.done).code).toBe(0);
    expect(pids.filter(isRunning)).toEqual([]);
    expect(rig.agent.alive()).toEqual([]);
    expect(rig.owner.news().flatMap(({ buttons }) => buttons.map(({ text }) => text))).toEqual(['Retry']);
    const entries = (await rig.caraka('ctl logs --json -n 1000')).stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    const stopped = entries.filter(({ message }) => message === 'stopped').map(({ service }) => service);
    expect(stopped.slice(-3)).toEqual(['agent-runner', 'channel-telegram', 'gateway']);
    for (const secret of [rig.tg.token, 'made-up-agent-key']) expect(filesHolding(rig.home.root, secret)).toEqual([]);
    expect((await rig.caraka('status')).code).toBe(3);
  });
});

it("has a stopping channel wait for a slow gateway's last words", async ({ onTestFinished }) => {
  const { agent, owner, tg, pid, stop, close } = await startBridge({ topics: false });
  onTestFinished(close);
  owner.say(agent.script([{ ask: shell('npm test') }]).prompt);
  await owner.card('npm test');
  // Retry is sent only once the gateway has heard that the card was closed.
  let paused = false;
  tg.intercept(({ method, params }) => {
    if (method === 'editMessageText' && JSON.stringify(params).includes('npm test'))
      paused ||= process.kill(pid('gateway'), 'SIGSTOP');
  });
  void stop('agent-runner');
  await until('the card to be closed', () => paused);
  const stopped = stop('channel-telegram');
  await sleep(600);
  process.kill(pid('gateway'), 'SIGCONT');
  await stopped;
  expect(owner.news().flatMap(({ buttons }) => buttons.map(({ text }) => text))).toEqual(['Retry']);
});

describe('other starts', () => {
  let rig: Rig;
  beforeEach(async () => {
    rig = await prepare();
  });
  afterEach(() => rig.close());

  it.each([
    ['an unknown key', () => ({ ...rig.config, limit: {} }), 'limit'],
    ['an unknown agent', () => ({ workspaces: [{ ...rig.config.workspaces[0], agent: 'nobody' }] }), 'scripted'],
    ['no folder to work in', () => ({ workspaces: [{ slug: 'shop', path: '/no/such/folder' }] }), '/no/such/folder'],
  ])('exits 78 on %s before anything starts', async (_fault, config, named) => {
    rig.home.writeConfig(config());
    expect(await rig.caraka('start')).toMatchObject({ code: 78, stderr: expect.stringContaining(named) });
    expect(existsSync(join(rig.home.run, 'gateway.json'))).toBe(false);
  });

  it('names a home that is too long for a socket', async () => {
    const long = join(rig.home.base, 'x'.repeat(100));
    mkdirSync(long);
    writeFileSync(join(long, 'config.yaml'), `workspace: { name: here, path: . }`);
    const { code, stderr } = await rig.caraka('start', { CARAKA_HOME: long });
    expect([code, stderr]).toEqual([78, expect.stringMatching(/too long.*CARAKA_HOME/)]);
  });

  it.each(['start', 'start --detach'])('`%s` shows why the only channel failed, and ends', async (words) => {
    const { code, stderr } = await rig.caraka(words, { CARAKA_TELEGRAM_TOKEN: `7000000001:${'x'.repeat(35)}` });
    expect([code, stderr]).toEqual([78, expect.stringMatching(/channel-telegram failed: .*token/)]);
    const { running, services } = await rig.status();
    expect([running, services[2].state]).toEqual([false, 'failed']);
  });

  it("keeps pm2's output off the terminal, and pm2 unlinked whatever keys the shell holds", async () => {
    const keys = { SECRET_KEY: 'made-up-secret', PUBLIC_KEY: 'made-up-public', KEYMETRICS_NODE: rig.tg.apiRoot };
    const host = rig.begin('start', keys);
    await host.prints(/Caraka is running/);
    const pm2Home = rig.statusFile('gateway').pm2Home;
    const files = readdirSync(pm2Home);
    host.child.kill('SIGTERM');
    const { stdout, stderr } = await host.done;
    expect(files).toContain('rpc.sock');
    expect(files.filter((name) => name.startsWith('agent.'))).toEqual([]);
    expect(stdout + stderr).not.toMatch(/App \[|daemon|PM2/);
    expect(readFileSync(join(rig.home.logs, 'pm2.log'), 'utf8')).toMatch(/App \[.*gateway.* online/);
    expect(existsSync(pm2Home)).toBe(false);
  });

  it.each(['start', 'start --detach'])('`%s` ends when the only channel fails, although titen runs', async (words) => {
    const memory = { provider: 'titen', endpoint: rig.tg.apiRoot };
    rig.home.writeConfig({ ...rig.config, memory });
    const { code, stderr } = await rig.caraka(words, { CARAKA_TELEGRAM_TOKEN: `7000000001:${'x'.repeat(35)}` });
    expect([code, stderr]).toEqual([78, expect.stringMatching(/channel-telegram failed: .*token/)]);
    expect((await rig.status()).running).toBe(false);
  });

  it('says that no chat app is connected when titen is the only other service', async ({ onTestFinished }) => {
    const memory = { provider: 'titen', endpoint: rig.tg.apiRoot };
    rig.home.writeConfig({ ...rig.config, memory, telegram: undefined });
    const host = rig.begin('start');
    onTestFinished(async () => {
      host.child.kill();
      await host.done;
    });
    await host.prints(/Caraka is running/);
    await host.prints(/No chat app is connected/);
  });

  it('lets one of two racing starts win, and ends the services when their pm2 is killed', async () => {
    const starts = await Promise.all([rig.caraka('start --detach'), rig.caraka('start --detach')]);
    expect(starts.map(({ code }) => code).sort()).toEqual([0, 1]);
    await rig.ready();
    process.kill(JSON.parse(readFileSync(join(rig.home.run, 'host.pid'), 'utf8')).pid, 'SIGKILL');
    await until('the services to end', async () => !(await rig.status()).running);

    expect((await rig.caraka('start --detach')).code).toBe(0);
    const pids = Object.values(await rig.ready());
    expect((await rig.caraka('stop')).stdout).toContain('has stopped');
    expect(pids.filter(isRunning)).toEqual([]);
  });

  it('takes a reused pid for no service, and never signals it', async () => {
    await rig.caraka('start --detach');
    await rig.caraka('stop');
    const stale = { ...rig.statusFile('gateway'), state: 'ready', pid: process.pid, startedAt: 0 };
    for (const file of ['gateway.json', 'host.pid']) writeFileSync(join(rig.home.run, file), JSON.stringify(stale));
    const { running, services } = await rig.status();
    expect([running, services[0].state, services[0].pid]).toEqual([false, 'stopped', null]);
    expect((await rig.caraka('stop')).stdout).toContain('was not running');
    expect((await rig.caraka('ctl restart')).code).toBe(1);
    expect((await rig.caraka('lock')).stderr).toContain('not running');
  });
});
