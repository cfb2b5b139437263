import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, it } from 'vitest';
import { pm2NamespaceOf } from '../../cli/bridge/processes.ts';
import { settingsDigestOf } from '../../shared/config/changes.ts';
import { loadConfig } from '../support/config.ts';
import { createPerson } from '../support/person.ts';
import { descendantsOf } from '../support/processes.ts';
import { until } from '../support/until.ts';
import { filesHolding, launch, prepare, type Rig, ROOT } from './fixture.ts';

const OFFLINE = { PM2_DISCRETE_MODE: '1', PM2_DISABLE_VERSION_CHECK: '1', PM2_NO_INTERACTION: 'true' };

let first: Rig;
let second: Rig;
let pm2Home: string;
let otherApp: { name: string; pid: number };

const pm2 = (rig, ...words) =>
  launch([join(ROOT, 'node_modules/pm2/bin/pm2'), ...words], { ...rig.env, ...OFFLINE, PM2_HOME: pm2Home }).done;
const apps = async () => JSON.parse((await pm2(first, 'jlist')).stdout).map(({ name, pid }) => ({ name, pid }));

/** A confined channel is not the app's own process, but one below it. */
async function expectAppsToRun(services: number[]) {
  const serviceOf = ({ pid }) => [pid, ...descendantsOf(pid)].find((each) => services.includes(each)) ?? pid;
  expect((await apps()).map(serviceOf).sort()).toEqual([otherApp.pid, ...services].sort());
}

beforeEach(async () => {
  [first, second] = await Promise.all([prepare({ AGENT_API_KEY: 'made-up-agent-key' }), prepare()]);
  pm2Home = join(first.home.base, 'pm2');
  const script = join(first.home.base, 'gateway.cjs');
  writeFileSync(script, 'setInterval(() => {}, 1e6);');
  await pm2({ env: first.home.env }, 'start', script);
  [otherApp] = await apps();
  expect((await pm2(first, 'start', 'ecosystem.config.cjs')).code).toBe(0);
  expect((await pm2(second, 'start', 'ecosystem')).code).toBe(0);
  await Promise.all([first.ready(), second.ready()]);
  await until('the launcher to go', async () => (await apps()).every(({ name }) => name !== 'ecosystem'));
});
afterEach(async () => {
  await pm2(first, 'kill');
  await Promise.all([first.close(), second.close()]);
});

it('starts one home from the config file and another by the bare name, beside another app', async () => {
  const pids = [await first.ready(), await second.ready()].flatMap(Object.values);
  await expectAppsToRun(pids);
  for (const { owner } of [first, second]) {
    owner.say('hello');
    await owner.sees('Noted.');
  }
  expect((await first.agent.event('start')).env.AGENT_API_KEY).toBe('made-up-agent-key');
  expect((await second.agent.event('start')).env.pm_id).toBeUndefined();
});

it('refuses a second start of either kind', async () => {
  for (const again of [await pm2(first, 'start', 'ecosystem.config.cjs'), await first.caraka('start')])
    expect(again).toMatchObject({ code: 1, stderr: expect.stringContaining('already running') });
});

it("keeps every secret out of pm2's dump and logs", async () => {
  expect((await first.caraka('ctl restart channel-telegram', { CARAKA_TELEGRAM_TOKEN: '' })).code).toBe(0);
  await pm2(first, 'save');
  expect(filesHolding(pm2Home, 'channel-telegram')).toContain(join(pm2Home, 'dump.pm2'));
  for (const secret of [first.tg.token, 'made-up-agent-key']) expect(filesHolding(pm2Home, secret)).toEqual([]);
});

it('follows an edit while it runs, and one that was made while pm2 had it stopped', async () => {
  const { 'channel-telegram': channel, ...core } = await first.ready();
  first.home.writeConfig({ ...first.config, language: 'id' });
  await until('the channel to restart', () => first.statusFile('channel-telegram').pid !== channel);
  expect(await first.ready()).toMatchObject(core);

  const namespace = pm2NamespaceOf(first.home);
  await pm2(first, 'stop', namespace);
  first.home.writeConfig({ ...first.config, telegram: { ...first.config.telegram, allowFrom: ['7'] } });
  await pm2(first, 'restart', namespace);
  const digest = settingsDigestOf(loadConfig(first.home), 'channel-telegram');
  await until('the channel to follow', () => first.statusFile('channel-telegram').settingsDigest === digest);
  const operator = createPerson(first.tg, { from: 7 });
  operator.say('hello');
  await operator.sees('Noted.');
});

it('stops one home and touches nothing else', async () => {
  const others = Object.values(await second.ready());
  expect((await first.caraka('stop')).code).toBe(0);
  await expectAppsToRun(others);
  expect(filesHolding(first.home.root, first.tg.token)).toEqual([]);
});

it('can be deleted by its file even when the config is broken, which stops a start', async () => {
  const others = Object.values(await first.ready());
  second.home.writeConfig({ workspaces: 3 });
  await pm2(second, 'delete', 'ecosystem.config.cjs');
  expect((await pm2(second, 'start', 'ecosystem.config.cjs')).code).toBe(78);
  await expectAppsToRun(others);
});
