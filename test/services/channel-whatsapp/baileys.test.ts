import { readdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, it } from 'vitest';
import { authFolder } from '../../../services/channel-whatsapp/baileys/auth.ts';
import { filesHolding } from '../../cli/fixture.ts';
import { baileysPlatform } from '../../conformance/drivers/whatsapp.ts';
import { jidOf, ME } from '../../support/fakes/whatsapp/baileys.ts';
import { BOT, OWNER, STRANGER } from '../../support/fakes/whatsapp/phone.ts';
import { SERVICE, startRig } from './rig.ts';

const platform = await baileysPlatform();
const { fake } = platform;
const voice = { command: [process.execPath, '-p', 'fs.readFileSync(process.argv[1], "utf8")', '{file}'] };
const { bridge, user, send, settled, reports, failure } = await startRig(platform, {
  withTelegram: true,
  config: { voice, whatsapp: { allowFrom: [OWNER, BOT] } },
});
afterEach(settled);

const logins = () => fake.calls.filter(({ method }) => method === 'login');

function write(key: object, answer = 'Done.') {
  const task = bridge.agent.script([{ say: answer }]);
  fake.write({ conversation: task.prompt }, key);
  return task;
}

it('warns at every start, and stays out of sight of the phone', () => {
  expect(bridge.health(SERVICE).identity).toContain('use a separate number');
  expect(logins()).toMatchObject([{ markOnlineOnConnect: false }]);
});

it('claims the current version of WhatsApp Web from its first dial', () => {
  expect(logins()[0].version).toEqual([2, 3000, fake.web.revision]);
});

it('matches a LID by its mapping, device aside, and refuses one that has none with a logged reason', async () => {
  const unmapped = write({ remoteJid: `${OWNER}@lid` });
  fake.phones.set('100000000000001@lid', `${OWNER}:0@s.whatsapp.net`);
  await write({ remoteJid: '100000000000001:1@lid' }).event('end');
  await write({ remoteJid: '100000000000002@lid', remoteJidAlt: jidOf(OWNER) }).event('end');
  expect(unmapped.events('prompt')).toEqual([]);
  expect(reports('no phone number')).toHaveLength(1);
  expect(bridge.logs()).toContain(`${OWNER}@lid was refused`);
});

it("serves the chat with oneself, and takes neither its own messages, the owner's other chats nor groups for tasks", async () => {
  const before = bridge.agent.events('prompt').length;
  write({ remoteJid: jidOf(STRANGER), remoteJidAlt: jidOf(BOT), fromMe: true });
  write({ remoteJid: '1203630@g.us', participant: jidOf(OWNER) });
  write({ remoteJid: 'status@broadcast', participant: jidOf(OWNER) });
  write({ remoteJid: ME.lid.replace(':7', ''), fromMe: true }, 'Note to self.');
  const { id } = await bridge.until('the answer', () =>
    fake.view(BOT).find(({ text }) => text.includes('Note to self.')),
  );
  await settled();
  await bridge.kill(SERVICE);
  write({ remoteJid: jidOf(BOT), fromMe: true, id });
  await write({}).event('end');
  expect(bridge.agent.events('prompt')).toHaveLength(before + 2);
  expect(bridge.audit('chat.refused')).toHaveLength(1);
});

it('takes a message that waited while it was off, and one that could not be decrypted at first', async () => {
  await bridge.stop(SERVICE, 'SIGKILL');
  const offline = write({});
  await bridge.start(SERVICE);
  await offline.event('end');
  fake.write(undefined, { id: 'STUB' });
  await write({ id: 'STUB' }).event('end');
});

it('loses nothing that WhatsApp has handed over, even if it is killed while the gateway is away', async () => {
  await bridge.stop('gateway');
  const task = write({});
  const journal = join(bridge.home.channels, 'whatsapp', 'whatsapp-journal');
  await bridge.until('the message to be taken', () => !fake.waiting() && readdirSync(journal).some(Number));
  expect(filesHolding(journal, task.prompt)).toEqual([]);
  await bridge.kill(SERVICE);
  await bridge.start('gateway');
  await task.event('end');
  await bridge.until('the journal to be empty', () => !readdirSync(journal).length);
  expect(task.events('prompt')).toHaveLength(1);
});

it('delivers once what it owed while the connection was down, and learns a newer version when told to', async () => {
  const task = await send({ wait: true }, { say: 'After the drop, see https://example.com.' });
  await task.event('wait');
  fake.web.revision = 9_999_999_999;
  fake.drop(405);
  task.release();
  await user.sees('After the drop');
  expect(logins().at(-1).version).toEqual([2, 3000, 9_999_999_999]);
  expect(fake.calls.filter(({ method }) => method === 'linkPreview')).toEqual([]);
});

it('outlasts any number of tries without a network', async () => {
  const before = logins().length;
  fake.setNetwork(false);
  await bridge.until('eight tries', () => logins().length >= before + 8);
  expect(bridge.health(SERVICE).problem).toContain('keeps trying');
  fake.setNetwork(true);
  await write({}).event('end');
});

it('sends again what it wrote to a connection that was already dead', async () => {
  const stop = fake.intercept((call) => Object.assign(call, { swallowed: true }));
  await user.say('/queue');
  const lost = await bridge.until('the write', () =>
    fake.calls.find(({ method, swallowed }) => swallowed && method === 'send'),
  );
  stop();
  fake.drop(408);
  await bridge.until('the same message', () => fake.view().find(({ id }) => id === lost.id));
});

it('carries a voice note in and an image out, and refuses a file that is damaged or elsewhere', async () => {
  const spoken = bridge.agent.script([{ image: true }]);
  await fake.attach('audio', Buffer.from(spoken.prompt), { ptt: true, mimetype: 'audio/ogg; codecs=opus' });
  const image = await bridge.until('the image', () => fake.view().find(({ file }) => file?.kind === 'image'));
  expect(image.text).toContain('PNG');
  await fake.attach('document', Buffer.from('x'), { mediaKey: Buffer.alloc(32) });
  await user.sees('arrived damaged');
  await fake.attach('document', Buffer.from('x'), { directPath: '@127.0.0.1:1/' });
  await user.sees('cannot pass on');
});

it('sends a voice note as one, and any other file under its name', async () => {
  const bytes = Buffer.from([0x4f, 0, 0xff]);
  for (const name of ['note.ogg', 'app.zip']) {
    writeFileSync(join(bridge.workspaces[0].path, name), bytes);
    await user.say(`/file ${name}`);
    await bridge.until(name, () => user.news().some(({ text }) => text === `${bytes}`));
  }
  expect(
    fake
      .view()
      .flatMap(({ file }) => file ?? [])
      .slice(-2),
  ).toMatchObject([
    { kind: 'voice', bytes },
    { name: 'app.zip', mime: 'application/octet-stream', bytes },
  ]);
});

it('does not repeat a message that a restricted account was refused, and says so on Telegram', async () => {
  const tries = () => fake.calls.filter(({ message }) => JSON.stringify(message ?? '').includes('Restricted'));
  const stop = fake.intercept((call) => tries().includes(call) && Object.assign(call, { ackError: 463 }));
  await send({ say: 'Restricted.' });
  await bridge.users.telegram.sees('463');
  await user.sees('463');
  await settled();
  stop();
  // A progress message may contain the same words, but it has a different id.
  expect(new Set(tries().map(({ id }) => id)).size).toBe(tries().length);
  expect(bridge.audit('message.failed')).toHaveLength(1);
});

it('has kept every write so far within the gate, across those restarts', () => {
  const writes = fake.calls.filter(({ method }) => method === 'send');
  const gaps = (apart: number) => writes.slice(apart).map(({ at }, index) => at - writes[index].at);
  expect(writes.length).toBeGreaterThan(12);
  expect(Math.min(...gaps(1))).toBeGreaterThanOrEqual(1200);
  expect(Math.min(...gaps(12))).toBeGreaterThan(60_000);
  expect(new Set(writes.map(({ jid }) => jid))).toEqual(new Set([jidOf(OWNER), jidOf(BOT)]));
});

it('writes nothing to a number that has left allowFrom', async () => {
  const task = bridge.agent.script([{ wait: true }, { say: 'Too late.' }]);
  fake.write({ conversation: task.prompt }, { remoteJid: jidOf(BOT), fromMe: true });
  await task.event('wait');
  bridge.configure({ whatsapp: { allowFrom: [OWNER] } });
  await bridge.kill(SERVICE);
  task.release();
  await settled();
  expect(fake.glimpsed.join()).not.toContain('Too late.');
});

it('keeps its keys private, and out of the logs', () => {
  const folder = authFolder(bridge.home);
  expect(statSync(folder).mode & 0o777).toBe(0o700);
  expect(readdirSync(folder).map((name) => statSync(join(folder, name)).mode & 0o777)).toEqual([0o600]);
  expect(bridge.logs()).not.toContain('privKey');
});

it('never retries once logged out, not even after a restart, and tells the way back on Telegram', async () => {
  const before = logins().length;
  fake.drop(401);
  expect(await failure()).toContain('caraka init whatsapp');
  await bridge.users.telegram.sees(/logged Caraka out.*caraka init whatsapp/);
  await bridge.stop(SERVICE);
  await bridge.start(SERVICE, 'failed');
  expect(logins()).toHaveLength(before);
});

it('refuses to start unless the risk is acknowledged', async () => {
  bridge.configure({ whatsapp: { acknowledgeRisk: false } });
  await bridge.stop(SERVICE);
  await bridge.start(SERVICE, 'failed');
  expect(await failure()).toContain('docs/whatsapp-risk.md');
});
