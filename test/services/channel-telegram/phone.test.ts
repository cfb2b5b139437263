// What Telegram's apps send by themselves, such as new topics, as the real channel passes it to the gateway.
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { unixTime } from '../../support/fakes/telegram/world.ts';
import { OWNER } from '../../support/fakes/telegram.ts';
import { type OnWire, startOnWire } from './wire.ts';

const DIRECT = { chat: { id: `${OWNER}`, room: false } };
let rig: OnWire;
beforeAll(async () => {
  rig = await startOnWire({ appTopics: true });
});
afterAll(() => rig.close());

describe('a topic that the app made', () => {
  it('is new for its first message only', async () => {
    const first = rig.tg.say('/status');
    const second = rig.tg.say('and then', { thread: first.thread });
    expect(await rig.heard(first)).toMatchObject({ newThread: true, thread: `${first.thread}`, threads: true });
    expect((await rig.heard(second)).newThread).toBeUndefined();
  });

  it('is new although the channel was killed between the notice and the message, and only once', async () => {
    const thread = rig.tg.appMakesTopic('fix the build');
    await rig.confirmed();
    await rig.crash();
    expect((await rig.heard(rig.tg.say('fix the build', { thread }))).newThread).toBe(true);
    await rig.confirmed();
    await rig.crash();
    expect((await rig.heard(rig.tg.say('/status', { thread }))).newThread).toBeUndefined();
  });

  it('is never one that a person made and named', async () => {
    const thread = rig.tg.createTopic('Invoices');
    expect((await rig.heard(rig.tg.say('/status', { thread }))).newThread).toBeUndefined();
  });

  it('is deleted on order, and a repeat of the order is no failure', async () => {
    const { thread } = rig.tg.say('/help');
    const order = {
      type: 'thread.delete',
      to: { ...DIRECT, thread: `${thread}` },
    } as const;
    expect(rig.tg.topics().map(({ name }) => name)).toContain('/help');
    expect([await rig.order(order), await rig.order(order)]).toEqual([{ type: 'done' }, { type: 'done' }]);
    expect(rig.tg.topics().map(({ name }) => name)).not.toContain('/help');
  });
});

describe('a forward', () => {
  const moreOf = (first: number) =>
    rig.all('message').flatMap(({ message, more = false }) => (Number(message) > first ? more : []));

  it('marks its comment, and the forward before it, as having more', async () => {
    const thread = rig.tg.createTopic('Forwards');
    rig.tg.forward('It crashed', { comment: 'Fix this', thread });
    await rig.heard(rig.tg.forward('Again', { thread }));
    expect(moreOf(thread)).toEqual([true, true, false]);
  });

  it('leaves alone what was sent long before, or by someone else', async () => {
    const thread = rig.tg.createTopic('Late');
    rig.tg.say('Earlier', { thread, date: unixTime() - 60 });
    rig.tg.say('Mine', { from: 2002 });
    await rig.heard(rig.tg.forward('It crashed', { thread }));
    expect(moreOf(thread)).toEqual([false, false, false]);
  });
});

it('gives a reply the file of the message that it answers', async () => {
  const replyTo = rig.tg.document('crash.log', 'boom', { mimeType: 'text/plain' });
  const { quotedAttachments } = await rig.heard(rig.tg.say('Why?', { replyTo, thread: replyTo.thread }));
  expect(quotedAttachments).toMatchObject([{ name: 'crash.log', mime: 'text/plain' }]);
});

it("says nothing of a reaction to the bot's own message", async () => {
  await rig.order({ type: 'send', to: DIRECT, kind: 'answer', text: 'Done.' });
  const before = rig.all('message').length;
  rig.tg.react(rig.tg.view()[0]);
  await rig.heard(rig.tg.say('Thanks'));
  expect([rig.all('message').length - before, rig.all('report')]).toEqual([1, []]);
});

it('names the message of a tap only if that message has the button', async () => {
  await rig.order({ type: 'send', to: DIRECT, kind: 'card', text: 'Sure?', buttons: [{ label: 'Yes', data: 'y' }] });
  const card = rig.tg.view().at(-1);
  for (const data of ['y', 'other']) rig.tg.tap(card, data);
  await rig.until('both taps', () => rig.all('tap').length === 2);
  expect(rig.all('tap').map(({ message }) => message)).toEqual([`${card.id}`, undefined]);
});
