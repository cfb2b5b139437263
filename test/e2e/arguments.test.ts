// A command obeys what follows it, or says why not.
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, expect, it } from 'vitest';
import { startBridge } from '../support/bridge.ts';
import { COMMANDS } from '../support/commands.ts';

let bridge;
let owner;
beforeAll(async () => {
  bridge = await startBridge({
    workspaces: ['shop', 'blog'],
    agent: { models: ['opus-4', 'sonnet-4', 'haiku-4'], modes: ['default', 'plan'] },
    prepare(home) {
      const args = [join(import.meta.dirname, '../support/fakes/agent.mjs'), join(home.base, 'agent')];
      const acp = { command: process.execPath, args, asksPermission: true, modes: ['default', 'plan'] };
      home.writePreset({ id: 'scripted', acp });
    },
  });
});
afterAll(() => bridge.close());
beforeEach(async () => {
  owner = bridge.person();
  owner.say('@shop hello');
  await owner.sees('Noted.');
  await bridge.settled();
});

it('sets the model and the mode that are named, and asks where the name fits none or several', async () => {
  owner.say('/model Sonnet');
  await owner.sees('the model is sonnet-4');
  owner.say('/mode plan');
  await owner.sees('the mode is plan');
  for (const name of ['gpt', '4']) {
    owner.say(`/model ${name}`);
    await owner.card('matches no model here, or more than one');
  }
  owner.say('go on');
  await owner.sees('Noted.');
  expect(bridge.agent.events('model').at(-1).value).toBe('sonnet-4');
  expect(bridge.agent.events('mode').at(-1).value).toBe('plan');
});

it('compares /diff with the commit that is named', async () => {
  const cwd = bridge.workspaces[0].path;
  writeFileSync(join(cwd, 'cart.js'), 'total\n');
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=A', '-c', 'user.email=a@example.com', ...args], { cwd });
  git('add', '.');
  git('commit', '-m', 'Add the cart');
  owner.say('/diff');
  await owner.sees('No changes');
  owner.say('/diff HEAD~1');
  await owner.sees('cart.js');
  owner.say('/diff nowhere');
  await owner.sees('nowhere');
});

it('picks the workspace after /ws, and describes the command after /help', async () => {
  owner.thread = undefined;
  owner.say('/ws blog');
  await owner.sees('go to blog');
  owner.say('/help diff');
  expect((await owner.sees('/diff [last|branch]')).text).not.toContain('/stop');
});

it('stops the workspace that is named, and stops in spite of other words', async () => {
  for (const [command, reply] of [
    ['/stop @blog', 'Stopping the task in blog'],
    ['/stop right now', 'were not used'],
  ]) {
    const task = bridge.agent.script([{ wait: true }]);
    bridge.tg.say(`${command.includes('blog') ? '@blog' : '@shop'} ${task.prompt}`);
    await task.event('wait');
    owner.say(command);
    await owner.sees(reply);
    await task.event('cancel');
    await bridge.settled();
  }
});

it('says of every command that takes nothing that the rest was not used', async () => {
  for (const { name } of COMMANDS.filter(({ argument, isOurs }) => !argument && !isOurs)) {
    owner.say(`/${name} blog`);
    await owner.sees(name === 'lock' ? /no grants to end.*were not used/s : `/${name} takes nothing after it`);
  }
  expect(bridge.audit('session.closed')).toEqual([]);
});
