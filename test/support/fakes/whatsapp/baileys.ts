// The far end of the stand-in socket: WhatsApp's servers and the people's phones, with a record of both.

import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer as createHttpServer } from 'node:http';
import { createRequire } from 'node:module';
import { type AddressInfo, createServer, type Socket } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import type * as Library from '@whiskeysockets/baileys';
import { transformSync } from 'esbuild';
import { authFolder, openAuth } from '../../../../services/channel-whatsapp/baileys/auth.ts';
import type { Home } from '../../../../shared/base/home.ts';
import { listen } from '../../listen.ts';
import { now } from '../../until.ts';
import { BOT, OWNER, onScreen, type Shown } from './phone.ts';

const PACKAGE = join('node_modules', '@whiskeysockets', 'baileys');
/** `npm test` installs it there. */
const REAL = fileURLToPath(new URL(`../../../../.baileys/${PACKAGE}`, import.meta.url));

export const loadReal = (): typeof Library => createRequire(import.meta.url)(REAL);

export const jidOf = (phone: string) => `${phone}@s.whatsapp.net`;
export const ME = { id: `${BOT}:7@s.whatsapp.net`, lid: '100000000000009:7@lid' };

const newId = () => `3A${randomBytes(9).toString('hex')}`;

export interface Call {
  t: number;
  /** On the service's own clock. */
  at: number;
  method: string;
  message?: Library.proto.IMessage;
  /** Set by a fault: the message is taken, and then refused with this code. */
  ackError?: number;
  /** Set by a fault: the connection is dead, and nobody knows yet. The write succeeds and goes nowhere. */
  swallowed?: boolean;
  [param: string]: unknown;
}

export interface BaileysOptions {
  /** A round trip in ms. */
  latency?: number;
  /** How much faster the clock runs in a process that loads the stand-in. */
  speed?: number;
  /** Whether the real package is copied into the home too. A confined channel sees no other copy. */
  isSelfContained?: boolean;
}

export async function startBaileys({ latency = 0, speed = 40, isSelfContained = false }: BaileysOptions = {}) {
  const real = loadReal();
  const calls: Call[] = [];
  const shown: Shown[] = [];
  const glimpsed: string[] = [];
  const faults = new Set<(call: Call) => unknown>();
  const files = new Map<string, Buffer>();
  const phones = new Map<string, string>();
  const unconfirmed = new Map<string, object>();
  const lines = new Set<Socket>();
  let current: Socket | undefined;
  const web: { revision?: number; hangs?: boolean } = { revision: 9_000_000_000 };
  let hasNetwork = true;
  let online = false;
  let refusal: number | undefined;
  let last: Library.WAMessage | undefined;

  const push = (frame: object, line = current) => void line?.write(`${JSON.stringify(frame)}\n`);
  const update = (data: object) => push({ event: 'connection.update', data });
  const store = (bytes: Buffer) => {
    files.set(`/v/${files.size}`, bytes);
    return `/v/${files.size - 1}`;
  };

  async function fileIn(message: Library.proto.IMessage): Promise<Shown['file']> {
    const kind = real.getContentType(message)?.replace('Message', '') as Library.MediaType;
    const { mediaKey, directPath, fileName: name, mimetype: mime, ptt } = message[`${kind}Message`] ?? {};
    if (!mediaKey) return;
    const { cipherKey, iv } = await real.getMediaKeys(mediaKey, kind);
    const bytes = real.aesDecryptWithIV(files.get(directPath).subarray(0, -10), cipherKey, iv);
    return { kind: ptt ? 'voice' : kind, name, mime, bytes };
  }

  const methods = {
    login({ me }) {
      if (!hasNetwork) return push({ close: 408 });
      push({ reached: true });
      online = Boolean(me) && !refusal;
      if (refusal) return push({ close: refusal });
      if (!me) return push({ ref: '2@first' });
      update({ connection: 'open' });
      if (unconfirmed.size) push({ messages: [...unconfirmed.values()], type: 'append' });
    },
    receipt({ ids }) {
      for (const id of ids) unconfirmed.delete(id);
    },
    phoneFor: ({ lid }) => phones.get(lid) ?? null,
    pairingCode: () => 'PAIR2345',
    upload: ({ bytes }) => store(Buffer.from(bytes, 'base64')),
    async send({ jid, id, message, ackError, swallowed }) {
      if (swallowed || !online) return true;
      const key = { remoteJid: jid, id, fromMe: true };
      const refused = { status: real.WAMessageStatus.ERROR, messageStubParameters: [`${ackError}`] };
      // The refusal is part of WhatsApp's answer, so it can be heard before the write has ended.
      if (ackError) return push({ event: 'messages.update', data: [{ key, update: refused }] });
      const { protocolMessage: change } = message;
      const content = change?.editedMessage ?? message;
      const raw = content.conversation || content.extendedTextMessage?.text || '';
      const file = await fileIn(message);
      const look = { t: now(), raw, text: file ? `${file.bytes}` : onScreen(raw) };
      const earlier = shown.find((each) => each.id === (change?.key.id ?? id));
      glimpsed.push(look.text);
      if (change && earlier) Object.assign(earlier, change.editedMessage ? look : { deleted: true });
      // A phone shows an id once.
      else if (!change && !earlier) shown.push({ id, to: jid.split('@')[0], options: [], file, ...look });
    },
  };

  async function answer(frame: string, line: Socket) {
    const call: Call = { t: now(), ...JSON.parse(frame) };
    if (latency) await sleep(latency / 2);
    if (call.method === 'send') call.message = real.proto.Message.decode(Buffer.from(`${call.bytes}`, 'base64'));
    calls.push(call);
    try {
      for (const fault of faults) await fault(call);
      const result = await methods[call.method]?.(call);
      if (latency) await sleep(latency / 2);
      push({ answer: call.call, result }, line);
    } catch (error) {
      push({ answer: call.call, error: `${error}` }, line);
    }
  }

  const server = createServer({ noDelay: true }, (line) => {
    [current, online] = [line, false];
    lines.add(line.on('error', () => {}).on('close', () => lines.delete(line)));
    createInterface({ input: line })
      .on('line', (frame) => frame.endsWith('}') && answer(frame, line))
      .on('error', () => {});
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const media = await listen(
    createHttpServer(({ url = '', headers }, response) => {
      if (url !== '/sw.js') return response.writeHead(files.has(url) ? 200 : 404).end(files.get(url));
      if (web.hangs) return;
      const isBrowser = headers['user-agent']?.startsWith('Mozilla/') && headers['sec-fetch-site'];
      if (!isBrowser || !web.revision) return response.writeHead(400).end();
      response.end(`self.__swData=JSON.parse(${JSON.stringify(JSON.stringify({ client_revision: web.revision }))});`);
    }),
  );
  const settings = { port: (server.address() as AddressInfo).port, webRoot: media.url, speed, since: Date.now() };

  /** It waits at WhatsApp until a socket has confirmed it. */
  function deliver(message: Library.WAMessage) {
    const bytes = Buffer.from(real.proto.WebMessageInfo.encode(message).finish()).toString('base64');
    const packed = { key: message.key, bytes };
    last = message;
    unconfirmed.set(message.key.id ?? '', packed);
    const arrive = () => online && push({ messages: [packed], type: 'notify' });
    if (latency) setTimeout(arrive, latency / 2);
    else arrive();
    return message.key.id;
  }

  function write(message: Library.proto.IMessage | undefined, key: Library.WAMessageKey = {}, sentAt = Date.now()) {
    const whole = { remoteJid: jidOf(OWNER), fromMe: false, id: newId(), ...key };
    return deliver({ key: whole, message, pushName: 'Dev', messageTimestamp: Math.floor(sentAt / 1000) });
  }

  /** The content of a message with this file, which the phone has put on WhatsApp's servers. */
  async function upload(kind: Library.MediaType, bytes: Buffer, fields: object) {
    const { mediaKey, encFilePath } = await real.encryptedStream(bytes, kind);
    const directPath = store(readFileSync(encFilePath));
    rmSync(encFilePath);
    return { [`${kind}Message`]: { mediaKey, directPath, url: 'https://127.0.0.1:1/never', ...fields } };
  }

  /** Puts the stand-in where npm would put Baileys. */
  function install(prefix: string) {
    const source = readFileSync(new URL('socket.ts', import.meta.url), 'utf8');
    const { code } = transformSync(source, { loader: 'ts', define: { FAKE: JSON.stringify(settings) } });
    const { version } = JSON.parse(readFileSync(join(REAL, 'package.json'), 'utf8'));
    const folder = join(prefix, PACKAGE);
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, 'package.json'), JSON.stringify({ version, type: 'module', main: 'index.js' }));
    if (isSelfContained) execFileSync('cp', ['-R', join(REAL, '../../..'), join(prefix, 'real')]);
    const realFolder = isSelfContained ? join(prefix, 'real', PACKAGE) : REAL;
    writeFileSync(
      join(folder, 'index.js'),
      code.replaceAll('@whiskeysockets/baileys', join(realFolder, 'lib/index.js')),
    );
  }

  return {
    /** Every call of every socket. */
    calls,
    shown,
    /** Every text that was ever on a screen. */
    glimpsed,
    /** The encrypted media, by path. */
    files,
    /** The phone's address for each LID that WhatsApp can map. */
    phones,
    view: (to = OWNER) => shown.filter((message) => message.to === to && !message.deleted),
    install,
    /** Leaves a home as `caraka init whatsapp` would. */
    linkTo(home: Home) {
      install(join(home.root, 'baileys'));
      const auth = openAuth(real, authFolder(home));
      Object.assign(auth.state.creds, { me: ME, account: { details: Buffer.from('account') } });
      auth.save();
    },
    /** The phone scans the QR code, or takes the pairing code. */
    scan: () => push({ linked: ME, close: 515 }),
    /** Retires the secret in the QR code, as WhatsApp does for some accounts once the phone has scanned it. */
    retireQr: () =>
      push({
        stanza: {
          tag: 'notification',
          attrs: { id: '77', from: '@s.whatsapp.net', type: 'companion_reg_refresh' },
          content: [{ tag: 'companion_reg_refresh', attrs: {} }],
        },
      }),
    nextQr: (ref: string) => push({ ref }),
    /** What the site of WhatsApp Web says of its version. */
    web,
    /** Without a network, the socket closes and no new one gets as far as WhatsApp. */
    setNetwork(up: boolean) {
      hasNetwork = up;
      if (up) return;
      online = false;
      push({ close: 408 });
    },
    /** A message that WhatsApp keeps from linked devices, which get a stanza with no content. */
    withhold: (type: string) =>
      push({
        stanza: {
          tag: 'message',
          attrs: { id: newId(), from: jidOf(OWNER), type: 'media', t: `${Math.floor(Date.now() / 1000)}` },
          content: [{ tag: 'unavailable', attrs: { type } }],
        },
      }),
    write,
    /** Several messages in one delivery. */
    writeTogether(messages: Library.proto.IMessage[]) {
      online = false;
      for (const message of messages) write(message);
      online = true;
      push({ messages: [...unconfirmed.values()], type: 'append' });
    },
    say: (conversation: string, from = OWNER) => write({ conversation }, { remoteJid: jidOf(from) }),
    upload,
    attach: async (kind: Library.MediaType, bytes: Buffer, fields: object) => write(await upload(kind, bytes, fields)),
    redeliver: () => last && deliver(last),
    /** How many messages no socket has confirmed. */
    waiting: () => unconfirmed.size,
    /** Closes the socket with this code. */
    drop(code: number) {
      online = false;
      push({ close: code });
    },
    /** Closes every new socket with this code, or none again. */
    refuseLogins(code?: number) {
      refusal = code;
    },
    /** Sees each call before it takes effect, and may wait or throw. Returns how to stop. */
    intercept(fault: (call: Call) => unknown) {
      faults.add(fault);
      return () => void faults.delete(fault);
    },
    close() {
      server.close();
      for (const line of lines) line.destroy();
      return media.close();
    },
  };
}
