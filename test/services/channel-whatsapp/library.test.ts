// The real Baileys and real Signal sessions. The socket never gets past its handshake, so stanzas are handed to it.
import { once } from 'node:events';
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { createServer as createHttpServer } from 'node:http';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, it, onTestFinished, vi } from 'vitest';
import { openAuth } from '../../../services/channel-whatsapp/baileys/auth.ts';
import { interceptMessages } from '../../../services/channel-whatsapp/baileys/intake.ts';
import { createDialler } from '../../../services/channel-whatsapp/baileys/library.ts';
import { createOutgoing } from '../../../services/channel-whatsapp/baileys/outgoing.ts';
import { loadReal, ME } from '../../support/fakes/whatsapp/baileys.ts';
import { listen } from '../../support/listen.ts';
import { until } from '../../support/until.ts';

const OWNER = '100000000000001@lid';
const baileys = loadReal();
const root = mkdtempSync(join(tmpdir(), 'caraka-intake-'));
const silent = createServer((line) => line.on('error', () => {}).unref()).listen(0, '127.0.0.1');
await once(silent, 'listening');
const site = await listen(createHttpServer((_, response) => response.writeHead(404).end()));
vi.spyOn(console, 'info').mockImplementation(() => {});
afterAll(() => {
  silent.close();
  site.close();
  rmSync(root, { recursive: true });
});

async function device(name: string, me = ME) {
  const auth = openAuth(baileys, join(root, name));
  auth.state.creds.me = me;
  auth.save();
  const dial = await createDialler({ ...baileys, DEFAULT_ORIGIN: site.url }, auth);
  const socket = await dial({ waWebSocketUrl: `ws://127.0.0.1:${silent.address().port}` });
  onTestFinished(() => socket.end(undefined));
  return socket;
}

async function stanzaFor({ authState: { creds } }, text: string) {
  const { signalRepository: phone } = await device(`phone ${text}`, { id: OWNER });
  const { keyId, keyPair, signature } = creds.signedPreKey;
  const session = {
    registrationId: creds.registrationId,
    identityKey: baileys.generateSignalPubKey(creds.signedIdentityKey.public),
    signedPreKey: { keyId, signature, publicKey: baileys.generateSignalPubKey(keyPair.public) },
  };
  await phone.injectE2ESession({ jid: ME.lid, session });
  const data = baileys.encodeWAMessage({ conversation: text });
  const { type, ciphertext: content } = await phone.encryptMessage({ jid: ME.lid, data });
  const attrs = { id: '3A01', from: OWNER, t: '1800000000', notify: 'Dev' };
  return { tag: 'message', attrs, content: [{ tag: 'enc', attrs: { type }, content }] };
}

it('takes a message whose receipt cannot be sent, which Baileys would drop with its key spent', async () => {
  const socket = await device('dropped');
  const heard = [];
  interceptMessages(baileys, socket, async (message) => void heard.push(message));
  socket.ws.emit('CB:message', await stanzaFor(socket, 'deploy'));
  expect(await until('the message', () => heard[0])).toMatchObject({
    key: { id: '3A01', remoteJid: OWNER, fromMe: false },
    pushName: 'Dev',
    messageTimestamp: 1_800_000_000,
    message: { conversation: 'deploy' },
  });
  socket.ev.emit('messages.upsert', { messages: [heard[0]], type: 'notify' });
  socket.ev.flush();
  expect(heard).toHaveLength(1);
});

it('takes a view-once photo, which Baileys would confirm and drop', async () => {
  const socket = await device('view once');
  const heard = [];
  interceptMessages(baileys, socket, async (message) => void heard.push(message));
  const content = [{ tag: 'unavailable', attrs: { type: 'view_once_unavailable_fanout' } }];
  socket.ws.emit('CB:message', { tag: 'message', attrs: { id: '3A02', from: OWNER, t: '1800000000' }, content });
  expect(heard).toMatchObject([{ key: { id: '3A02', remoteJid: OWNER, isViewOnce: true } }]);
});

it("tells that the sender's next message has arrived, before that is decrypted", async () => {
  const socket = await device('followed');
  const followers = [];
  interceptMessages(baileys, socket, async (_, next) => void followers.push(next?.key.id));
  const [first, second] = [await stanzaFor(socket, 'forward'), await stanzaFor(socket, 'comment')];
  second.attrs.id = '3A02';
  for (const stanza of [first, second]) socket.ws.emit('CB:message', stanza);
  await until('both messages', () => followers.length === 2);
  expect(followers).toEqual(['3A02', undefined]);
});

it('holds no failure against a message while the socket cannot be written to', async () => {
  const socket = await device('closing');
  const { post } = createOutgoing({ write: (call) => call() }, () => socket, String);
  for (let tries = 0; tries < 6; tries++) {
    const posting = post({ to: { chat: { id: '1' } }, key: 'a'.repeat(24), blocks: [] });
    await expect(posting).rejects.toMatchObject({ failure: { kind: 'unreachable' } });
  }
});

it('can read a message again after a crash just before it was written down', async () => {
  const socket = await device('crashing');
  const stanza = await stanzaFor(socket, 'once more');
  await new Promise((crashed) => {
    interceptMessages(baileys, socket, () => new Promise(() => setImmediate(crashed)));
    socket.ws.emit('CB:message', stanza);
  });
  cpSync(join(root, 'crashing'), join(root, 'restarted'), { recursive: true });
  const next = await device('restarted');
  const heard = [];
  interceptMessages(baileys, next, async ({ message }) => void heard.push(message));
  next.ws.emit('CB:message', stanza);
  expect(await until('the message', () => heard[0])).toMatchObject({ conversation: 'once more' });
});
