import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, it } from 'vitest';
import { cloudPlatform } from '../../conformance/drivers/whatsapp.ts';
import { shell } from '../../support/fakes/agent.ts';
import { Refusal } from '../../support/fakes/whatsapp/cloud.ts';
import { OWNER } from '../../support/fakes/whatsapp/phone.ts';
import { SERVICE, startRig } from './rig.ts';

const platform = await cloudPlatform();
const { fake } = platform;
const voice = { command: [process.execPath, '-p', 'fs.readFileSync(process.argv[1], "utf8")', '{file}'] };
const { bridge, user, send, settled, reports, failure } = await startRig(platform, {
  withTelegram: true,
  config: { voice },
});
afterEach(async () => {
  // Wait for pending statuses: a late one could resend a message, or end a pause that the next test needs.
  await settled();
  await bridge.until('every status to arrive', () => !fake.webhooks.owed());
  await settled();
});

const shown = (text: string) => fake.view().filter((message) => message.text.includes(text));
const textBody = (body: string, more = {}) => ({
  id: body,
  timestamp: `${Date.now() / 1000}`,
  type: 'text',
  text: { body },
  ...more,
});
const isHeld = () => bridge.db().prepare('SELECT 1 FROM chats WHERE held').get();

/** Applies `fault` to the first message that contains `text`. */
function once(text: string, fault) {
  const stop = fake.intercept((call) => {
    if (!JSON.stringify(call.body ?? '').includes(text)) return;
    stop();
    fault(call);
  });
}

it('echoes the challenge only for the verify token', async () => {
  const ask = (token: string) => fetch(`${fake.url}?hub.mode=subscribe&hub.challenge=42&hub.verify_token=${token}`);
  expect(await (await ask(fake.verifyToken)).text()).toBe('42');
  expect((await ask('wrong')).status).toBe(403);
});

it('takes nothing that is unsigned, changed, too large or for another number', async () => {
  const task = bridge.agent.script([]);
  const { post, sign, wrap } = fake.webhooks;
  const body = wrap({ messages: [textBody(task.prompt, { from: OWNER })] });
  expect(await post(body, {})).toBe(401);
  expect(await post(`${body} `, { 'x-hub-signature-256': sign(body) })).toBe(401);
  expect(await post('', { 'content-length': 4 * 2 ** 20 })).toBe(413);
  expect(await post('{')).toBe(400);
  expect(await post(body.replace(fake.phoneNumberId, '42'))).toBe(200);
  await send({ say: 'Still here.' });
  await user.sees('Still here.');
  expect(task.events('prompt')).toEqual([]);
});

it('answers 200 to the same webhook twice and again after a restart, and runs it once', async () => {
  const task = await send({ say: 'Once.' });
  expect(await fake.redeliver()).toBe(200);
  await user.sees('Once.');
  await bridge.restart();
  expect(await fake.redeliver()).toBe(200);
  await settled();
  expect(task.events('prompt')).toHaveLength(1);
});

it('answers 200 only once the gateway has the message', async () => {
  await bridge.stop('gateway');
  const before = bridge.audit('message.received').length;
  const whenAnswered = fake.say('hello').then(() => bridge.audit('message.received').length);
  await bridge.start('gateway');
  expect(await whenAnswered).toBe(before + 1);
});

it.each([
  [
    'in the answer',
    () =>
      once('Late news', () => {
        throw new Refusal(131047);
      }),
  ],
  ['in a status', () => fake.shutWindow()],
  [
    'in a status that overtakes the answer',
    () => once('Late news', (call) => Object.assign(call, { failLater: 131047, holdMs: 200 })),
  ],
])('holds a message until the user writes, when the shut window is named %s', async (where, shut) => {
  const task = await send({ wait: true }, { say: `Late news ${where}.` });
  await task.event('wait');
  shut();
  task.release();
  await bridge.until('the chat to be held', isHeld);
  expect(shown(`Late news ${where}.`)).toEqual([]);
  await user.say('/status');
  await settled();
  expect(shown(`Late news ${where}.`)).toHaveLength(1);
});

it('sends again unasked after a status that names a rate limit', async () => {
  once('Second try', (call) => Object.assign(call, { failLater: 130429 }));
  await send({ say: 'Second try.' });
  await user.sees('Second try.');
  const [first, second] = fake.calls.filter(({ body }) => body?.text?.body.includes('Second try'));
  expect(second.t - first.t).toBeGreaterThan(950);
});

it('does so too when the status names the first of several parts', async () => {
  once('First part', (call) => Object.assign(call, { failLater: 130429 }));
  await send({ say: `First part. ${'word '.repeat(1000)}` });
  await user.sees('First part.');
});

it('says so when a card could not be delivered, and allows nothing', async () => {
  once('npm run lost', (call) => Object.assign(call, { failLater: 131026 }));
  const task = await send({ ask: shell('npm run lost') });
  await user.sees('131026');
  expect((await task.event('outcome')).outcome).not.toBe('allow_once');
});

it('puts no code on a card, and answers a late tap with a message', async () => {
  await send({ ask: shell('npm run twice') });
  const card = await user.card('npm run twice');
  expect(card.text).not.toContain('Reply with');
  await user.choose(card, 'Allow');
  await user.choose(card, 'Allow');
  await user.sees('already closed');
});

it('spreads many options over lists, and repeats none when one is throttled', async () => {
  const options = Array.from({ length: 22 }, (_, index) => `The same long beginning, then ${index}`);
  once('Options 11 to 20', () => {
    throw new Refusal(131016);
  });
  const task = await send({ question: { text: 'Which one?', options } });
  const last = await user.card('Options 21 to 23');
  expect(
    user
      .news()
      .flatMap((seen) => seen.options)
      .slice(0, -1),
  ).toEqual(options);
  await user.choose(last, options[21]);
  expect((await task.event('answer')).answer.content).toEqual({ question_0: options[21] });
});

it('sends a long command whole, as a text file, ahead of its card', async () => {
  const command = `npm run ${'a<b&&'.repeat(1200)}end`;
  await send({ ask: shell(command) });
  const card = await user.card();
  expect(fake.view().at(-2)).toMatchObject({ file: { name: 'request.txt' }, text: expect.stringContaining(command) });
  await user.choose(card, 'Reject');
});

it('carries an album, a voice note and a quote in, and an image out', async () => {
  const album = bridge.agent.script([{ image: true }, { say: 'Drawn.' }]);
  for (const caption of [album.prompt, undefined])
    void fake.attach('image', Buffer.from('x'), 'image/png', { caption });
  expect((await album.event('prompt')).blocks.filter(({ type }) => type === 'image')).toHaveLength(2);
  await bridge.until('the image', () => fake.view().some(({ file }) => file?.kind === 'image'));
  await settled();

  const spoken = bridge.agent.script([]);
  await fake.attach('audio', Buffer.from(spoken.prompt), 'audio/ogg; codecs=opus', { voice: true });
  await spoken.event('prompt');
  await settled();

  const reply = bridge.agent.script([]);
  await fake.say(reply.prompt, OWNER, { context: { id: shown('Drawn.')[0].id } });
  expect((await reply.event('prompt')).text).toContain('Drawn.');
});

it('sends a voice note as one, text as .txt, and names a file that Meta does not take', async () => {
  const binary = Buffer.from([0x4f, 0, 0xff]);
  for (const [name, content] of Object.entries({ 'note.ogg': binary, 'main.ts': 'let é;', 'app.zip': binary })) {
    writeFileSync(join(bridge.workspaces[0].path, name), content);
    await user.say(`/file ${name}`);
    await settled();
  }
  await user.sees('does not take files like app.zip');
  expect(
    fake
      .view()
      .flatMap(({ file }) => file ?? [])
      .slice(-2),
  ).toMatchObject([
    { kind: 'voice', bytes: binary },
    { name: 'main.ts.txt', mime: 'text/plain', bytes: Buffer.from('let é;') },
  ]);
});

it("does not take the token to a host that is not Meta's", async () => {
  const url = `${fake.apiRoot.replace('127.0.0.1', 'localhost')}/elsewhere`;
  await fake.write({
    type: 'document',
    document: { id: fake.store({ bytes: Buffer.from('x'), mime: 'text/plain', url }) },
  });
  await user.sees("not Meta's media host");
  expect(fake.calls.filter(({ path }) => path === '/elsewhere')).toEqual([]);
});

it('knows a sender by their user id alone, also after a restart, and serves no group', async () => {
  await bridge.kill(SERVICE);
  const [known, unknown, grouped] = [1, 2, 3].map(() => bridge.agent.script([]));
  const messages = [
    textBody(unknown.prompt, { from_user_id: OWNER }),
    textBody(grouped.prompt, { from: OWNER, group_id: 'team' }),
    textBody(known.prompt, { from_user_id: `ID.${OWNER}0` }),
  ];
  await fake.webhooks.deliver(fake.webhooks.wrap({ messages }));
  await known.event('prompt');
  expect([bridge.audit('stranger.refused').length, bridge.audit('chat.refused').length]).toEqual([1, 1]);
});

it('stops when the token expires, says so on Telegram, and keeps the answer for the next start', async () => {
  const renew = fake.intercept(({ body }) => {
    if (body?.text?.body.includes('Kept for later')) throw new Refusal(190, 'Session has expired');
  });
  const task = await send({ wait: true }, { say: 'Kept for later.' });
  await task.event('wait');
  task.release();
  expect(await failure()).toContain('caraka init whatsapp');
  await bridge.users.telegram.sees('Session has expired');
  await bridge.stop(SERVICE);
  renew();
  await bridge.start(SERVICE);
  await settled();
  expect(shown('Kept for later.')).toHaveLength(1);
});

it('listens on 127.0.0.1 alone, and elsewhere only with a warning and an audit row', async () => {
  const elsewhere = () => fetch(fake.url.replace('127.0.0.1', '127.0.0.2'));
  await expect(elsewhere()).rejects.toThrow();
  expect(reports('webhook_exposed')).toEqual([]);
  // Of the systems that Caraka runs on, only Linux has a second loopback address.
  if (process.platform !== 'linux') return;
  bridge.configure({ whatsapp: { webhook: { exposeOn: '127.0.0.2' } } });
  await bridge.kill(SERVICE);
  expect(reports('webhook_exposed')).toHaveLength(1);
  expect(bridge.health(SERVICE).problem).toContain('plain HTTP');
  expect((await elsewhere()).status).toBe(403);
});
