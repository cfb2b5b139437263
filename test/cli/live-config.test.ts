// Edits of the config under `caraka start`, as a user makes them.
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterEach, beforeEach, expect, it } from 'vitest';
import { readAppliedText } from '../../shared/config/applied.ts';
import { until } from '../support/until.ts';
import { isRunning, prepare, type Rig } from './fixture.ts';

let rig: Rig;
let host: ReturnType<Rig['begin']>;
beforeEach(async () => {
  rig = await prepare();
  host = rig.begin('start');
  await host.prints(/Caraka is running/);
});
afterEach(async () => {
  host.child.kill();
  await host.done;
  await rig.close();
});

const applied = (text: string) => until(`${text} to be applied`, () => readAppliedText(rig.home)?.includes(text));

it('takes a task in a workspace that was added at the desk, while another task goes on', async () => {
  const { owner, agent, home } = rig;
  const pids = await rig.ready();
  const running = agent.script([{ wait: true }, { say: 'Went on.' }]);
  owner.say(running.prompt);
  await running.event('wait');
  expect((await rig.caraka(`workspace add ${home.makeWorkspace('blog')} --no-input --no-sandbox`)).code).toBe(0);
  await owner.sees('a new workspace');
  owner.say(`@blog ${agent.script([{ say: 'In the blog.' }]).prompt}`);
  await owner.sees('In the blog.');
  running.release();
  await owner.sees('Went on.');
  expect(await rig.ready()).toEqual(pids);
});

it('offers a repository once an edit of the config has named its root', async () => {
  const { owner, home } = rig;
  const blog = home.makeWorkspace('blog');
  owner.say(`/ws add ${blog}`);
  await owner.sees('does not know where your repositories are');
  home.writeConfig({ ...rig.config, projectRoots: [dirname(blog)] });
  await applied('projectRoots');
  owner.say(`/ws add ${blog}`);
  owner.tap(await owner.card('as the workspace'), 'Add');
  await owner.sees('@blog');
  owner.say('@blog hello');
  await owner.sees('Noted.');
});

it('cancels the task of a workspace that is removed, and says why', async () => {
  const { owner, agent, home } = rig;
  const running = agent.script([{ wait: true }]);
  owner.say(running.prompt);
  await running.event('wait');
  home.writeConfig({
    ...rig.config,
    workspaces: [{ slug: 'blog', path: home.makeWorkspace('blog'), agent: 'scripted' }],
  });
  await owner.sees('was removed from the config');
  owner.say('hello');
  await owner.sees('Noted.');
});

it('goes on when the config is deleted, and says so in the chat and in the status', async () => {
  const { owner, home } = rig;
  const text = readFileSync(home.config, 'utf8');
  rmSync(home.config);
  await owner.sees(/last good config.*no config at/s);
  expect((await rig.caraka('status')).stdout).toMatch(/shop +scripted.*keeps using the last good config/s);
  owner.say('hello');
  await owner.sees('Noted.');
  writeFileSync(home.config, text);
  await owner.sees('valid again');
  expect((await rig.status()).problem).toBeUndefined();
});

it('shows an edit that waits in the status, and stops a channel for one made while the runner was down', async () => {
  const { owner, home } = rig;
  const { 'channel-telegram': channel } = await rig.ready();
  await rig.caraka('ctl stop runner');
  home.writeConfig({ ...rig.config, voice: { command: ['transcribe'] } });
  await owner.card('voice');
  expect((await rig.caraka('status')).stdout).toContain('not in effect');

  home.writeConfig({ ...rig.config, telegram: undefined, timeZone: 'UTC' });
  await applied('UTC');
  await rig.caraka('ctl start runner');
  await until('the channel to stop', () => !isRunning(channel));
});

it('scrubs a secret that was saved after the start', async () => {
  const { owner, agent, home } = rig;
  const secret = 'plum.orchard.4471.lantern';
  writeFileSync(join(home.secrets, 'titen.key'), `${secret}\n`);
  owner.say(agent.script([{ say: `I saw ${secret} there.` }]).prompt);
  expect((await owner.sees('I saw')).text).toContain('I saw [redacted] there.');
});
