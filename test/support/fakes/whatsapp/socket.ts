// Stands in for Baileys in a test's home: the real package, less the three exports that would reach WhatsApp.
// The real socket cannot be pointed at a fake, since its handshake wants WhatsApp's own certificate.
import { EventEmitter } from 'node:events';
import { readFileSync } from 'node:fs';
import { connect } from 'node:net';
import { createInterface } from 'node:readline';
import * as real from '@whiskeysockets/baileys';

export * from '@whiskeysockets/baileys';

/** Filled in when the stand-in is installed. */
declare const FAKE: { port: number; webRoot: string; speed: number; since: number };

// The gate's gaps are real, so this process's clock runs fast instead. It goes on from where the last process's was.
const [realNow, realTimeout] = [Date.now, setTimeout];
// A deadline for another process keeps its length, as that one is no faster. The gate never waits as long as this.
let deadlinesFromMs = 60_000;
Date.now = () => FAKE.since + (realNow() - FAKE.since) * FAKE.speed;
globalThis.setTimeout = Object.assign(
  (action: (...given: unknown[]) => void, ms = 0, ...given: unknown[]) =>
    realTimeout(action, ms < deadlinesFromMs ? ms / FAKE.speed : ms, ...given),
  realTimeout,
);

export const getUrlFromDirectPath: typeof real.getUrlFromDirectPath = (path) => FAKE.webRoot + path;

export const DEFAULT_ORIGIN = FAKE.webRoot;

type Socket = Pick<
  real.WASocket,
  'ev' | 'user' | 'end' | 'sendMessage' | 'sendNode' | 'sendPresenceUpdate' | 'requestPairingCode'
> & {
  ws: EventEmitter;
  signalRepository: { lidMapping: Pick<real.WASocket['signalRepository']['lidMapping'], 'getPNForLID'> };
};

const failure = (statusCode: number) => Object.assign(new Error('Connection Closed'), { output: { statusCode } });

export function makeWASocket({ auth, logger, version, markOnlineOnConnect }: real.SocketConfig): Socket {
  const ev = real.makeEventBuffer(logger);
  const ws = Object.assign(new EventEmitter(), { isOpen: true });
  const line = connect({ port: FAKE.port, host: '127.0.0.1', noDelay: true });
  const pending = new Map<number, { resolve(answer: string): void; reject(error: Error): void }>();
  // Baileys puts the secret that it began with into every QR code of a connection.
  const firstSecret = auth.creds.advSecretKey;
  let calls = 0;
  let closed = false;

  const call = (method: string, params: object) =>
    new Promise<string>((resolve, reject) => {
      if (closed) return reject(failure(428));
      pending.set(++calls, { resolve, reject });
      line.write(`${JSON.stringify({ call: calls, method, at: Date.now(), ...params })}\n`);
    });

  async function end(error?: Error) {
    if (closed) return;
    closed = true;
    ws.isOpen = false;
    line.end();
    for (const { reject } of pending.values()) reject(failure(428));
    ev.emit('connection.update', { connection: 'close', lastDisconnect: { error, date: new Date() } });
  }

  function updateCreds(changes: Partial<real.AuthenticationCreds>) {
    Object.assign(auth.creds, changes);
    ev.emit('creds.update', changes);
  }

  async function receive(frame: string) {
    const { answer, result, error, close, linked, messages, type, event, data, reached, ref, stanza } =
      JSON.parse(frame);
    if (reached) ws.emit('open');
    if (ref)
      ev.emit('connection.update', {
        qr: real.buildPairingQRData(ref, 'noise', 'identity', firstSecret, ['', 'Chrome', '']),
      });
    if (stanza)
      for (const name of [`${stanza.tag},type:${stanza.attrs.type}`, stanza.tag]) ws.emit(`CB:${name}`, stanza);
    if (answer) {
      if (error) pending.get(answer)?.reject(new Error(error));
      else pending.get(answer)?.resolve(result);
      pending.delete(answer);
    }
    if (linked) {
      updateCreds({ me: linked, account: { details: Buffer.from('account') } });
      await auth.keys.set({ 'pre-key': { 1: real.Curve.generateKeyPair() } });
    }
    if (messages) {
      const decoded = messages.map(({ key, bytes }: { key: real.WAMessageKey; bytes: string }) =>
        Object.assign(real.proto.WebMessageInfo.decode(Buffer.from(bytes, 'base64')), { key }),
      );
      // As libsignal does, and as Baileys confirms a message before anyone has seen it.
      console.info('Closing session:', { privKey: auth.creds.noiseKey.private });
      call('receipt', { ids: decoded.map(({ key }: real.WAMessage) => key.id) }).catch(() => {});
      ev.emit('messages.upsert', { messages: decoded, type });
    }
    if (event) ev.emit(event, data);
    // After a logout, all that is left is to wait for the gateway to take the alert.
    if (close === 401) deadlinesFromMs = 0;
    if (close) await end(failure(close));
  }

  createInterface({ input: line })
    .on('line', receive)
    .on('error', () => {});
  line.on('error', () => {}).on('close', () => end(failure(428)));
  call('login', { me: auth.creds.account && auth.creds.me?.id, version, markOnlineOnConnect }).catch(() => {});

  return {
    ev,
    end,
    ws,
    get user() {
      return auth.creds.me;
    },
    signalRepository: { lidMapping: { getPNForLID: (lid) => call('phoneFor', { lid }) } },
    sendNode: async (node) => void (await call('node', { node, secret: auth.creds.advSecretKey })),
    sendPresenceUpdate: async (presence, jid) => void (await call('presence', { presence, jid })),
    requestPairingCode(phone) {
      updateCreds({ me: { id: `${phone}@s.whatsapp.net` } });
      return call('pairingCode', { phone });
    },
    async sendMessage(jid, content, options) {
      const message = await real.generateWAMessage(jid, content, {
        logger,
        userJid: auth.creds.me?.id ?? '',
        getUrlInfo: () => call('linkPreview', {}).then(() => undefined),
        upload: async (path) => ({
          mediaUrl: '',
          directPath: await call('upload', { bytes: readFileSync(path, 'base64') }),
        }),
        ...options,
      });
      const bytes = Buffer.from(real.proto.Message.encode(message.message ?? {}).finish()).toString('base64');
      const { id } = message.key;
      const swallowed = await call('send', { jid, id, bytes });
      if (!swallowed) setImmediate(() => ws.emit(`${real.DEF_TAG_PREFIX}${id}`, { tag: 'ack', attrs: { id } }));
      ev.emit('messages.upsert', { messages: [message], type: 'append' });
      return message;
    },
  };
}
