// A leading `@word` never sends a task to a workspace that its sender did not mean.
import { afterAll, beforeAll, beforeEach, expect, it } from 'vitest';
import { startBridge } from '../support/bridge.ts';

let bridge;
let owner;
beforeAll(async () => {
  bridge = await startBridge({ workspaces: ['shop', 'blog', 'billing-api'] });
});
afterAll(() => bridge.close());
beforeEach(async () => {
  owner = bridge.person();
  owner.say('@shop');
  await owner.sees('go to shop');
});

function give(prefix) {
  const task = bridge.agent.script([{ say: 'Finished.' }]);
  owner.say(`${prefix} ${task.prompt}`);
  return task;
}
async function arrival(task) {
  const { cwd, text } = await task.event('prompt');
  await bridge.settled();
  return { folder: cwd.split('/').at(-1), text: text.replace(task.prompt, '').trim() };
}

it.each([
  ['@blgo', 'blog'],
  ['@Blogg:', 'blog'],
  ['@blög', 'blog'],
  ['@ bog', 'blog'],
  ['@api', 'billing-api'],
  ['@billing_api', 'billing-api'],
])('asks about %s, and offers %s first', async (word, meant) => {
  const task = give(word);
  const card = await owner.card('There is no workspace');
  expect(card.buttons[0].text).toBe(meant);
  expect(task.events()).toEqual([]);
  owner.tap(card, meant);
  expect(await arrival(task)).toEqual({ folder: meant, text: '' });
});

it.each(['@Blog.', '@ blog', '@blog,', '@Blog!'])('takes %s for the name', async (word) => {
  expect(await arrival(give(word))).toEqual({ folder: 'blog', text: '' });
});

it.each(['@Override', '@bob'])('asks nothing about %s, which is like no name', async (word) => {
  const { folder, text } = await arrival(give(word));
  expect(folder).toBe('shop');
  expect(text).toContain(word.slice(1));
});

it('keeps the word as text, or cancels, as the sender says', async () => {
  const cancelled = give('@blgo');
  owner.tap(await owner.card('blgo'), 'Cancel');
  await owner.sees('Nothing was run');
  const kept = give('@shoop');
  owner.tap(await owner.card('shoop'), 'as text');
  expect(await arrival(kept)).toEqual({ folder: 'shop', text: expect.stringContaining('shoop') });
  expect(cancelled.events()).toEqual([]);
});
