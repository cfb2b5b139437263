// What a phone's app does to a conversation: topics of its own making, forwards in two parts, reactions as edits.
import { readFileSync } from 'node:fs';
import { afterEach, expect, it } from 'vitest';
import { startBridge } from '../support/bridge.ts';
import { OWNER, ROOM } from '../support/fakes/telegram.ts';

let bridge;
afterEach(() => bridge.close());

const topicNames = () => bridge.tg.topics().map(({ name }) => name);
const sessions = () => bridge.db().prepare('SELECT count(*) FROM sessions').pluck().get();
const origins = () => bridge.db().prepare('SELECT origin FROM runs ORDER BY seq').pluck().all();
const now = () => Math.floor(Date.now() / 1000);

/** Types in the main view, and waits for the reply. */
async function inMainView(text, reply) {
  const person = bridge.person();
  person.say(text);
  return person.sees(reply);
}

it('adopts the topic that the app makes for a task, also after a card, and leaves a named one alone', async () => {
  bridge = await startBridge({ appTopics: true, workspaces: ['shop', 'blog'] });
  const { owner, tg } = bridge;
  owner.say('fix the cart total');
  owner.tap(await owner.card('Which workspace'), 'shop');
  await owner.sees('Noted.');
  await inMainView('/new @blog a post', 'New session');
  tg.say('and here', { thread: tg.createTopic('My notes') });
  await bridge.until('the third session', () => sessions() === 3);
  await bridge.settled();
  expect(topicNames()).toEqual(['✅ shop · fix the cart total', '💬 blog · a post', 'My notes']);
  expect(tg.calls.filter(({ method }) => method === 'createForumTopic')).toEqual([]);
});

it('applies commands from the main view to the whole chat, and leaves no topics for them', async () => {
  bridge = await startBridge({ appTopics: true, workspaces: ['shop', 'blog'], agent: { models: ['one', 'two'] } });
  const task = bridge.agent.script([{ wait: true }]);
  bridge.tg.say(`@shop ${task.prompt}`);
  await task.event('wait');
  await inMainView('@blog hello', 'Noted.');
  const status = await inMainView('/status', /At work\n.*shop/);
  expect(status.thread).toBeUndefined();
  await inMainView('/help', '/stop');
  await inMainView('@blog', 'go to blog');
  bridge.tg.say('/steer use pnpm');
  expect((await task.event('steer')).text).toBe('use pnpm');
  await inMainView('/stop', 'Stopping the task in shop');
  await task.event('cancel');
  await inMainView('/model one', 'the model is one');
  await inMainView('/model two', 'the model is two');
  await inMainView('/fork', 'in a separate copy of the repository');
  await inMainView('/new @nope', 'There is no workspace');
  await inMainView('go on', 'Noted.');
  expect(bridge.agent.events('model').at(-1).value).toBe('two');
  await bridge.settled();
  expect(topicNames()).toEqual([`⏹ shop · ${task.prompt}`, '✅ blog · hello', '✅ blog · go on']);
});

it('stops exactly the run whose Stop button is tapped, and nothing on a later or forged tap', async () => {
  bridge = await startBridge();
  const { owner, tg, agent } = bridge;
  const [first, second] = [1, 2].map((n) => agent.script([{ say: `Working on ${n}. ` }, { wait: true }]));
  owner.say(first.prompt);
  await first.event('wait');
  const progress = { ...(await bridge.until('a Stop button', () => tg.progress()[0])) };
  tg.say(second.prompt);
  const data = progress.buttons[0].callback_data;
  const toast = (pattern) =>
    bridge.until('a toast', () => tg.shown.some(({ kind, text }) => kind === 'toast' && pattern.test(text)));
  tg.tap(progress, data, 6666);
  tg.tap(progress, `${data.slice(0, -4)}AAAA`);
  await bridge.until('the refusal', () => bridge.audit('choice.refused').length);
  expect(bridge.audit('run.stop')).toEqual([]);

  owner.tap(progress, 'Stop');
  await second.event('wait');
  owner.tap(progress, 'Stop');
  await toast(/already ended/);
  expect([first, second].map((task) => task.events('cancel').length)).toEqual([1, 0]);
});

it('makes one task of a comment and the forwards that arrive with it, which no window covers', async () => {
  bridge = await startBridge();
  await bridge.stop('channel-telegram');
  bridge.tg.forward('the cart is broken', { comment: 'is this true?', forwardedFrom: 'Budi' });
  bridge.tg.forward('/stop', { forwardedFrom: 'Sari' });
  await bridge.start('channel-telegram');
  const { text } = await bridge.agent.event('prompt');
  expect(text).toMatch(
    /^is this true\?\n\n\[Forwarded from "Budi".*\n> the cart is broken\n\n\[Forwarded from "Sari".*\n> \/stop$/,
  );
  expect(origins()).toEqual(['forward']);
});

it.each([
  ['direct chat', OWNER],
  ['group', ROOM],
])('puts a forward that arrives after its comment has started in the same session, in a %s', async (_where, chat) => {
  bridge = await startBridge();
  const { tg, agent } = bridge;
  tg.setChat(ROOM, { forum: true, admin: true });
  const sending = { chat, date: now() };
  tg.say(`@${tg.bot.username} is this true?`, sending);
  const comment = await agent.event('prompt');
  tg.forward('the cart is broken', { ...sending, date: sending.date + 1 });
  expect((await agent.event('prompt', 1)).sessionId).toBe(comment.sessionId);
  tg.say(`@${tg.bot.username} something new`, { ...sending, date: sending.date + 9 });
  await agent.event('prompt', 2);
  expect([sessions(), origins()]).toEqual([2, ['typed', 'forward', 'typed']]);
});

it('says nothing about a reaction, and still answers a real edit', async () => {
  bridge = await startBridge();
  const { owner, tg } = bridge;
  const sent = owner.say('hello');
  await owner.sees('Noted.');
  await bridge.settled();
  await bridge.restart();
  tg.react(sent);
  tg.edit(sent, 'hello again');
  tg.react(sent);
  owner.say('/help');
  await owner.sees('/stop');
  await bridge.settled();
  expect(tg.view().filter(({ text }) => text.includes('✏️'))).toHaveLength(1);
});

it('gives the agent the screenshot or the log that a message replies to', async () => {
  bridge = await startBridge();
  const { tg, agent } = bridge;
  const [photo, log] = [tg.photo('pixels', { chat: ROOM }), tg.document('build.log', 'error 42', { chat: ROOM })];
  tg.say(`@${tg.bot.username} what is this?`, { chat: ROOM, replyTo: photo });
  const image = (await agent.event('prompt')).blocks.find(({ type }) => type === 'image');
  expect(Buffer.from(image.data, 'base64').toString()).toBe('pixels');
  tg.say(`@${tg.bot.username} and this?`, { chat: ROOM, replyTo: log });
  const [path] = /\/\S+build\.log/.exec((await agent.event('prompt', 1)).text);
  expect(readFileSync(path, 'utf8')).toBe('error 42');
});
