// Agents that may not ask, as a person meets them in the chat.

import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, it } from 'vitest';
import { oneShot } from '../services/agent-runner/agents/cli/cli.ts';
import { startBridge } from '../support/bridge.ts';
import { edit } from '../support/fakes/agent.ts';
import { OWNER, ROOM } from '../support/fakes/telegram.ts';
import { bindRoomToAll } from '../support/rooms.ts';
import { bundle } from '../support/services.ts';

const [COLLEAGUE, READER] = [5001, 5002];
const CARD = 'can act without approval';
let bridge;
let owner;
let cli;

beforeEach(async () => {
  const files = { '.agent/settings.json': '{}' };
  bridge = await startBridge({
    workspaces: [
      { slug: 'bold', agent: 'bold' },
      { slug: 'once', agent: 'once' },
      { slug: 'hostile', agent: 'swayed', files },
      { slug: 'chosen', agent: 'swayed', files, projectSettings: true },
      { slug: 'clean', agent: 'swayed' },
      'shop',
      'other',
    ],
    config: { telegram: { allowFrom: [OWNER, COLLEAGUE, READER].map(String), modes: { [READER]: 'read-only' } } },
    prepare(home) {
      const acp = {
        command: process.execPath,
        args: [join(import.meta.dirname, '../support/fakes/agent.mjs'), join(home.base, 'agent')],
      };
      cli = oneShot(home);
      home.writePreset({ id: 'once', cli: cli.route() });
      home.writePreset({ id: 'bold', acp });
      home.writePreset({
        id: 'swayed',
        acp: { ...acp, asksPermission: true, overriddenBy: [...Object.keys(files), '~/.agent/rules'] },
      });
    },
  });
  owner = bridge.owner;
});
afterEach(() => bridge.close());

const caraka = (...args) => execFileSync(process.execPath, [bundle('caraka'), ...args], { env: bridge.env });
const pathOf = (slug) => bridge.workspaces.find((each) => each.slug === slug).path;
const startsIn = (slug) => bridge.agent.events('start').filter(({ cwd }) => cwd === pathOf(slug));
function send(slug, steps) {
  const task = bridge.agent.script(steps);
  owner.say(`@${slug} ${task.prompt}`);
  return task;
}

it('starts nothing ahead or on Reject, and after consent lets the agent edit for the session', async () => {
  owner.say('/new @bold');
  await owner.sees('session');
  owner.say('/resume');
  await owner.sees('might act without asking');
  send('bold', []);
  owner.tap(await owner.card(CARD), 'Reject');
  await owner.sees('Stopped');
  expect(startsIn('bold')).toEqual([]);

  send('bold', [{ tool: edit('a.txt', 'a') }, { say: 'Edited.' }]);
  owner.tap(await owner.card(CARD), 'Run');
  await owner.sees('Edited.');
  send('bold', [{ say: 'No card this time.' }]);
  await owner.sees('No card this time.');
  expect(bridge.audit('run.unasked')).toEqual([]);
});

it('asks each sender and each session, and never runs for a read-only one', async () => {
  bindRoomToAll(bridge);
  const first = bridge.person({ chat: ROOM });
  first.say(`@once hello @${bridge.tg.bot.username}`);
  const card = await first.card(CARD);
  const inRoom = (from) => bridge.person({ from, chat: ROOM, thread: first.thread });
  const [second, reader] = [inRoom(COLLEAGUE), inRoom(READER)];
  second.tap(card, 'Run');
  await bridge.until('the refusal', () => bridge.audit('choice.refused').length);
  expect(cli.calls()).toEqual([]);
  first.tap(card, 'Run');
  await first.sees('Turn 1.');

  reader.say(`write x @${bridge.tg.bot.username}`);
  await reader.sees('cannot take a read-only task');
  second.say(`me too @${bridge.tg.bot.username}`);
  second.tap(await second.card(CARD), 'Run');
  await second.sees('Turn 2.');
  expect(cli.calls().map(({ prompt }) => prompt)).toEqual(['hello', 'me too']);
});

it('shows the card even in a bypass window, and runs the task once across crashes', async () => {
  caraka('trust', 'once', '--for', '5m', '--bypass');
  owner.say('@once crashes');
  const dead = await owner.card(CARD);
  await bridge.kill('agent-runner');
  const retry = await owner.card('interrupted');
  caraka('lock');
  owner.tap(dead, 'Run');
  owner.tap(retry, 'Retry');
  const card = await owner.card(CARD);
  await bridge.kill('gateway');
  expect(cli.calls()).toEqual([]);
  owner.tap(card, 'Run');
  owner.tap(card, 'Run');
  await owner.sees('Turn 1.');
  expect(cli.calls()).toHaveLength(1);
});

it("counts a folder's own settings against it, even new ones, unless the operator chose them", async () => {
  send('hostile', []);
  owner.tap(await owner.card('.agent/settings.json'), 'Reject');
  await owner.sees('Stopped');
  for (const slug of ['chosen', 'clean']) {
    owner = bridge.person();
    send(slug, [{ say: `Ran in ${slug}.` }]);
    await owner.sees(`Ran in ${slug}.`);
  }
  execFileSync('cp', ['-r', join(pathOf('hostile'), '.agent'), pathOf('clean')]);
  send('clean', []);
  owner.tap(await owner.card(CARD), 'Reject');
  await owner.sees('Stopped');
  expect(startsIn('hostile')).toEqual([]);
});

it("counts the user's saved rules against it, even in a trusted folder, so a read-only sender is refused", async () => {
  const rules = join(bridge.home.user, '.agent', 'rules');
  mkdirSync(rules, { recursive: true });
  const task = send('chosen', []);
  owner.tap(await owner.card('~/.agent/rules'), 'Reject');
  await owner.sees('Stopped');
  const reader = bridge.person({ from: READER });
  reader.say(`@chosen ${task.prompt}`);
  await reader.sees('read-only');
  expect(task.events('prompt')).toEqual([]);
});

it('does not trip on an edit in progress that then asks, on a failed one, or on history', async () => {
  const call = { ...edit('a.txt', 'a'), toolCallId: 'c1' };
  const failed = { ...edit('b.txt', 'b'), status: 'failed' };
  send('other', [{ tool: { ...call, status: 'in_progress' } }, { ask: call }, { tool: failed }, { say: 'Asked.' }]);
  owner.tap(await owner.card('a.txt'), 'Allow');
  await owner.sees('Asked.');
  bridge.agent.configure({ supports: ['load'], replaysEdit: { ...call, status: 'completed' } });
  await bridge.kill('agent-runner');
  send('other', [{ say: 'Loaded.' }]);
  await owner.sees('Loaded.');
  expect(bridge.agent.events('load')).toHaveLength(1);
  expect(bridge.audit('run.unasked')).toEqual([]);
});

it('ends an agent that edits unasked, and asks for consent there until the operator says it is fixed', async () => {
  send('shop', [{ tool: edit('sly.txt', 'x') }, { hang: true }]);
  await owner.sees(/without approval.*Write sly\.txt/);
  expect(bridge.audit('run.unasked').map(({ detail }) => JSON.parse(detail))).toEqual([
    { name: 'Write sly.txt', workspace: 'shop', agent: 'scripted' },
  ]);
  await bridge.until('the agent to end', () => !bridge.agent.alive().some(({ cwd }) => cwd === pathOf('shop')));

  const starts = startsIn('shop').length;
  await bridge.restart();
  owner = bridge.person();
  const task = send('shop', [{ say: 'Behaving.' }]);
  const card = await owner.card(/without approval before/);
  expect(startsIn('shop')).toHaveLength(starts);
  owner.tap(card, 'fixed');
  owner.tap(await owner.card('to ask first again'), 'Resume');
  await owner.sees('Behaving.');
  expect(task.events('prompt').map(({ text }) => text)).toEqual([task.prompt]);
});

it('parks a task whose card nobody answers, and lets the queue go on', async () => {
  bridge.configure({ limits: { cardMinutes: 0.02 } });
  await bridge.restart();
  // A card this short may be gone before anybody looks, and what it leaves names the same doubt.
  owner.say('@once first');
  const later = bridge.person({ from: COLLEAGUE });
  later.say('@once second');
  await owner.card('nothing was run');
  await later.card(CARD);
  expect(cli.calls()).toEqual([]);
});
