// What people send, as each provider delivers it. The config has their numbers as they are written.
import { afterEach, describe, expect, it } from 'vitest';
import { baileysPlatform, cloudPlatform } from '../../conformance/drivers/whatsapp.ts';
import { jidOf } from '../../support/fakes/whatsapp/baileys.ts';
import { newMessageId, seconds } from '../../support/fakes/whatsapp/cloud-webhooks.ts';
import { BRAZIL, MEXICO, OWNER } from '../../support/fakes/whatsapp/phone.ts';
import { SERVICE, startRig } from './rig.ts';

const MARKED = 'rename *bold* _italic_ ~struck~ `code` and ```a block```';
const hasImage = ({ blocks }) => blocks.some(({ type }) => type === 'image');

describe('on the Cloud API', async () => {
  const platform = await cloudPlatform({ testRecipients: [OWNER, BRAZIL.written, MEXICO.written] });
  const { fake } = platform;
  const { bridge, user, settled } = await startRig(platform, {
    config: { whatsapp: { allowFrom: [OWNER, BRAZIL.written, MEXICO.id] } },
  });
  afterEach(settled);

  it.each([BRAZIL, MEXICO])(
    "serves $written, who writes as $id, from one of Meta's test numbers too",
    async ({ id }) => {
      await fake.say(bridge.agent.script([{ say: 'Served.' }]).prompt, id);
      await bridge.until('the answer', () => fake.view(id).find(({ text }) => text.includes('Served.')));
    },
  );

  it('answers a view-once photo, and no reaction', async () => {
    const before = fake.view().length;
    await fake.write({ type: 'reaction', reaction: { message_id: 'wamid.1', emoji: '👍' } });
    await fake.write({ type: 'unsupported', unsupported: { type: 'reaction' }, errors: [{ code: 131051 }] });
    await fake.write({ type: 'unsupported', errors: [{ code: 131051, title: 'Message type unknown' }] });
    await user.sees('Send it again with view once turned off.');
    await settled();
    expect(fake.view()).toHaveLength(before + 1);
  });

  it('passes on the marks of formatted text, and the screenshot that it replies to', async () => {
    const first = bridge.agent.script([{ image: true }]);
    const own = await fake.attach('image', Buffer.from('x'), 'image/png', { caption: first.prompt });
    const drawn = await bridge.until('the image', () => fake.view().find(({ file }) => file?.kind === 'image'));
    for (const id of [own, drawn.id]) {
      await settled();
      const reply = bridge.agent.script([]);
      await fake.say(`${reply.prompt} ${MARKED}`, OWNER, { context: { id } });
      const prompt = await reply.event('prompt');
      expect(prompt.text).toContain(MARKED);
      expect(hasImage(prompt)).toBe(true);
    }
  });

  it('makes one task of a forward and its comment, in either order', async () => {
    const message = (body: string, context?: object) => ({
      from: OWNER,
      id: newMessageId(),
      timestamp: seconds(),
      type: 'text',
      text: { body },
      context,
    });
    for (const order of ['forward first', 'comment first']) {
      const task = bridge.agent.script([]);
      const messages = [message('It crashes on login', { forwarded: true }), message(task.prompt)];
      if (order === 'comment first') messages.reverse();
      await fake.webhooks.deliver(fake.webhooks.wrap({ messages }));
      expect((await task.event('prompt')).text).toContain('> It crashes on login');
      await settled();
    }
  });
});

describe('on a linked device', async () => {
  const platform = await baileysPlatform();
  const { fake } = platform;
  const { bridge, settled } = await startRig(platform, {
    config: { whatsapp: { allowFrom: [OWNER, BRAZIL.written, MEXICO.written] } },
  });
  afterEach(settled);

  it.each([BRAZIL, MEXICO])('serves $written, who writes as $id, and answers there after a restart', async ({ id }) => {
    const task = bridge.agent.script([{ wait: true }, { say: 'Served.' }]);
    fake.write({ conversation: task.prompt }, { remoteJid: jidOf(id) });
    await task.event('wait');
    await bridge.kill(SERVICE);
    task.release();
    await bridge.until('the answer', () => fake.view(id).find(({ text }) => text.includes('Served.')));
  });

  it.each([
    ['a view-once photo', 'view once', () => fake.withhold('view_once')],
    ['a view-once photo that Baileys drops', 'view once', () => fake.withhold('view_once_unavailable_fanout')],
    ['an empty view-once wrapper', 'view once', () => fake.write({ viewOnceMessageV2: {} })],
    ['a message that only the phone may show', 'unknown', () => fake.write({ placeholderMessage: { type: 0 } })],
    ['a kind that is newer than Baileys', 'unknown', () => fake.write({ messageContextInfo: {} })],
  ])('answers %s, and no reaction', async (_, kind, send) => {
    const before = fake.view().length;
    fake.write({ reactionMessage: { key: { id: '3A00' }, text: '👍' } });
    fake.write({ ephemeralMessage: { message: { reactionMessage: { key: { id: '3A00' }, text: '' } } } });
    send();
    await bridge.until('the answer', () => fake.view().length > before);
    await settled();
    const advice = kind === 'view once' ? 'Send it again with view once turned off' : 'Send text';
    expect(fake.view().slice(before)).toMatchObject([{ text: expect.stringMatching(`${kind}.*${advice}`) }]);
  });

  it('passes on the marks of formatted text, and the screenshot that it replies to', async () => {
    const reply = bridge.agent.script([]);
    const quotedMessage = await fake.upload('image', Buffer.from('x'), { mimetype: 'image/png', caption: 'Login' });
    fake.write({ extendedTextMessage: { text: `${reply.prompt} ${MARKED}`, contextInfo: { quotedMessage } } });
    const prompt = await reply.event('prompt');
    expect(prompt.text).toContain(MARKED);
    expect(prompt.text).toContain('> Login');
    expect(hasImage(prompt)).toBe(true);
  });

  it('makes one task of a forward and its comment, and two of two typed messages', async () => {
    const [comment, first, second] = [1, 2, 3].map(() => bridge.agent.script([]));
    const forward = { extendedTextMessage: { text: 'It crashes on login', contextInfo: { isForwarded: true } } };
    fake.writeTogether([forward, ...[comment, first, second].map(({ prompt }) => ({ conversation: prompt }))]);
    expect((await comment.event('prompt')).text).toContain('> It crashes on login');
    expect((await second.event('prompt')).text).not.toContain(first.prompt);
  });
});
