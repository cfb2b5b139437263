// What the apps send that the person never typed, as the gateway hears it from the real channel.
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { OWNER } from '../fakes/telegram.ts';
import { type OnWire, startOnWire } from './wire.ts';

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
      to: { chat: { id: `${OWNER}`, room: false }, thread: `${thread}` },
    } as const;
    expect(rig.tg.topics().map(({ name }) => name)).toContain('/help');
    expect([await rig.order(order), await rig.order(order)]).toEqual([{ type: 'done' }, { type: 'done' }]);
    expect(rig.tg.topics().map(({ name }) => name)).not.toContain('/help');
  });
});
