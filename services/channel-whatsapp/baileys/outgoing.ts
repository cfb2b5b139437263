// Writes through the socket. Each call here has had its turn at the gate.
import { readFile } from 'node:fs/promises';
import type { AnyMessageContent, ConnectionState, proto, WAMessageKey, WASocket } from '@whiskeysockets/baileys';
import type { Channel } from '../../../shared/channel-kit/channel.ts';
import { ChannelError } from '../../../shared/channel-kit/failure.ts';
import { keyOf } from '../../../shared/channel-kit/kit.ts';
import { remember } from '../../../shared/channel-kit/recent.ts';
import { messageOf } from '../../../shared/base/errors.ts';
import { ownId } from './ids.ts';
import type { Address } from '../../../shared/wire/channel.ts';
import type { SpoolFile } from '../../../shared/wire/values.ts';
import { format } from '../markup.ts';
import { mediaKindOf } from '../provider.ts';
import type { Gate } from './gate.ts';

/** WhatsApp ignores an edit after 15 minutes, and does not say so. */
const EDITABLE_MS = 14 * 60_000;
const DEADLINE_MS = 60_000;
const UPLOAD_DEADLINE_MS = 10 * 60_000;
/** While the connection holds, a call that keeps failing is at fault itself, and must not block its chat for ever. */
const MOST_FAILURES = 5;

/** Always bytes: given a path or an address, Baileys would open whatever it names. */
async function contentOf({ path, name, mime: mimetype }: SpoolFile): Promise<AnyMessageContent> {
  const bytes = await readFile(path);
  const kind = mediaKindOf(mimetype, bytes.length);
  if (kind === 'image') return { image: bytes, mimetype };
  if (kind === 'video') return { video: bytes, mimetype };
  if (kind === 'voice') return { audio: bytes, mimetype: 'audio/ogg; codecs=opus', ptt: true };
  return kind === 'audio' ? { audio: bytes, mimetype } : { document: bytes, mimetype, fileName: name };
}

/** Baileys calls a message sent once it is written, even to a dead connection. This waits for WhatsApp's answer. */
function sendConfirmed(socket: WASocket, jid: string, content: AnyMessageContent, messageId: string, ms: number) {
  const tag = `TAG:${messageId}`;
  let stopWaiting = () => {};
  return new Promise<proto.IMessage | null | undefined>((resolve, reject) => {
    const overdue = setTimeout(reject, ms, new Error('no answer'));
    const onUpdate = ({ connection }: Partial<ConnectionState>) =>
      connection === 'close' && reject(new Error('closed'));
    stopWaiting = () => {
      clearTimeout(overdue);
      socket.ws.removeAllListeners(tag);
      socket.ev.off('connection.update', onUpdate);
    };
    socket.ev.on('connection.update', onUpdate);
    const answered = new Promise((heard) => socket.ws.once(tag, heard));
    Promise.all([socket.sendMessage(jid, content, { messageId }), answered]).then(
      ([sent]) => resolve(sent?.message),
      reject,
    );
  }).finally(stopWaiting);
}

export function createOutgoing(gate: Gate, connected: () => WASocket | undefined, idOf: (number: string) => string) {
  const jidOf = ({ chat }: Address) => `${idOf(chat.id)}@s.whatsapp.net`;
  const keyIn = (to: Address, id: string): WAMessageKey => ({ remoteJid: jidOf(to), fromMe: true, id });
  const sent = new Map<string, { at: number; message?: proto.IMessage | null }>();
  const failures = new Map<string, number>();
  let latestWrite: Promise<unknown> | undefined;

  async function write(
    to: Address,
    key: string,
    content: () => AnyMessageContent | Promise<AnyMessageContent>,
    deadlineMs = DEADLINE_MS,
  ) {
    const socket = connected();
    if (!socket) throw new ChannelError({ kind: 'unreachable' }, 'not connected');
    const messageId = ownId(key);
    const writing = gate.write(async () => sendConfirmed(socket, jidOf(to), await content(), messageId, deadlineMs));
    latestWrite = writing;
    const message = await writing.catch((error) => {
      // Baileys reports a dead connection closed up to 30 seconds after it began to refuse writes.
      const count = (failures.get(key) ?? 0) + Number(socket.ws.isOpen);
      remember(failures, key, count);
      throw new ChannelError({ kind: count < MOST_FAILURES ? 'unreachable' : 'refused' }, messageOf(error));
    });
    remember(sent, messageId, { at: Date.now(), message });
    return messageId;
  }

  return {
    // With a link preview, this machine would fetch whatever address an agent wrote.
    post: (part) => write(part.to, part.key, () => ({ text: format(part), linkPreview: null })),
    upload: (file, { to, key }) => write(to, key, () => contentOf(file), UPLOAD_DEADLINE_MS),
    async edit(message, part) {
      if (Date.now() - (sent.get(message)?.at ?? 0) > EDITABLE_MS) throw new ChannelError({ kind: 'message-gone' });
      await write(part.to, part.key, () => ({ text: format(part), linkPreview: null, edit: keyIn(part.to, message) }));
    },
    async remove(to, message) {
      await write(to, keyOf(message, 'remove'), () => ({ delete: keyIn(to, message) }));
    },
    /** Resolves once the write that is under way has ended, and its order's result is on its way to the gateway. */
    async settled() {
      await Promise.allSettled([latestWrite]);
      await new Promise(setImmediate);
    },
    showTyping: async (to: Address) => connected()?.sendPresenceUpdate('composing', jidOf(to)),
    /** For when a phone could not decrypt a message, and asks for it again. */
    getMessage: async ({ id }: WAMessageKey) => sent.get(id ?? '')?.message ?? undefined,
  } satisfies Partial<Channel> & Record<string, unknown>;
}
