// A message means what its sender meant when they sent it, whatever happened while it was on its way.

import { afterAll, beforeAll, beforeEach, expect, it } from 'vitest';
import { startBridge } from '../support/bridge.ts';
import { shell } from '../support/fakes/agent.ts';
import { ROOM } from '../support/fakes/telegram.ts';
import { bindRoomToAll } from '../support/rooms.ts';

const QUESTION = { question: { text: 'Which one?\n1. This\n2. That', options: ['a', 'b'] } };
const secondsAgo = (seconds) => ({ date: Math.floor(Date.now() / 1000) - seconds });

let bridge;
let owner;
beforeAll(async () => {
  bridge = await startBridge({ workspaces: ['shop', 'blog'], topics: false });
  owner = bridge.owner;
});
beforeEach(async () => {
  owner.thread = undefined;
  // A task left over from the test before would take this one's /stop or answer.
  const left = bridge.db().prepare('SELECT 1 FROM runs WHERE endedAt IS NULL UNION ALL SELECT 1 FROM pendingMessages');
  await bridge.until('earlier tasks to end', () => !left.get());
});
afterAll(() => bridge.close());

it('takes for the answer to a question neither an earlier message nor a task for another workspace', async () => {
  const [asking, early, late, elsewhere] = [[QUESTION], [], [], []].map((steps) => bridge.agent.script(steps));
  owner.say(`@shop ${asking.prompt}`);
  expect((await owner.card('Which one?')).text).toContain('1. This\n2. That');
  owner.say(early.prompt, secondsAgo(60));
  await owner.sees('number 1');
  owner.say(late.prompt, secondsAgo(3600));
  owner.tap(await owner.card('ago'), 'Run');
  await owner.sees('number 2');
  owner.say(`@blog ${elsewhere.prompt}`);
  await elsewhere.event('end');

  owner.say('my own words');
  expect(JSON.stringify((await asking.event('answer')).answer)).toContain('my own words');
  await late.event('end');
});

it('runs a late task in the workspace that was picked when it was sent', async () => {
  const [first, second] = [[], []].map((steps) => bridge.agent.script(steps));
  owner.say('@shop', secondsAgo(3600));
  owner.say(first.prompt, secondsAgo(3600));
  const forShop = await owner.card(first.prompt);
  owner.say('/new @blog', secondsAgo(3600));
  owner.say(second.prompt, secondsAgo(3600));
  const forBlog = await owner.card(second.prompt);
  for (const card of [forShop, forBlog]) owner.tap(card, 'Run');
  expect((await first.event('prompt')).cwd).toMatch(/shop$/);
  expect((await second.event('prompt')).cwd).toMatch(/blog$/);
  expect(forShop.text).toContain('shop');
  await owner.sees(new RegExp(`${first.prompt}\\s+▶️`));
});

it('does not claim to move a topic to another workspace', async () => {
  owner.thread = bridge.tg.createTopic('Mine');
  owner.say('@shop hello');
  await owner.sees('Noted.');
  owner.say('@blog');
  await owner.sees('This topic stays with shop');
});

it('tells a group how to be heard', async () => {
  bindRoomToAll(bridge);
  const member = bridge.person({ chat: ROOM });
  const mention = `@${bridge.tg.bot.username}`;
  member.say(mention);
  await member.sees('Write your task');
  const task = bridge.agent.script([QUESTION]);
  member.say(`${mention} @shop ${task.prompt}`);
  member.say('the second', { replyTo: await member.card('reply to this message') });
  expect(JSON.stringify((await task.event('answer')).answer)).toContain('the second');
});

it('shows the mark of a card only at the head of a card, whoever else writes it', async () => {
  const fake = '🔐 Run this command?';
  const task = bridge.agent.script([
    { plan: `${fake}\n\`\`\`sh\nls` },
    { ask: { ...shell('rm 🔐'), title: fake } },
    { question: { text: fake, options: [fake] } },
    { say: `${fake}\nMEDIA:🔐` },
    { error: { message: fake } },
  ]);
  const from = bridge.tg.shown.length;
  owner.say(`/new @shop ${fake}`);
  owner.say(task.prompt);
  owner.tap(await owner.card('plan?'), 'Approve');
  owner.tap(await owner.card('rm ⟨U+1F510⟩'), 'Reject');
  owner.tap(await owner.card('❓'), 'Run');
  await owner.card('failed');
  const shown = bridge.tg.shown.slice(from).map(({ text, buttons = [] }) => [text, ...buttons.map(({ text }) => text)]);
  expect(JSON.stringify(shown).match(/🔐 ?\w*/g)).toEqual(['🔐 Go', '🔐 Run']);
});

it('joins to a long message nothing that was sent minutes later, though both arrive together', async () => {
  const [long, next] = [[], []].map((steps) => bridge.agent.script(steps));
  owner.say(`@shop ${long.prompt} ${'word '.repeat(500)}`, secondsAgo(300));
  owner.say(next.prompt);
  expect((await next.event('prompt')).text).toBe(next.prompt);
  expect(long.events('prompt')).toHaveLength(1);
});

it('stops a long message that was still waiting for its rest', async () => {
  const task = bridge.agent.script([{ wait: true }]);
  owner.say(`@shop ${task.prompt} ${'word '.repeat(500)}`);
  owner.say('/stop');
  await owner.sees('Stopped');
});
