// Sends, edits and deletes messages through Baileys. The caller has already waited for the rate limiter in gate.ts.
import type { AnyMessageContent, ConnectionState, proto, WAMessageKey, WASocket } from '@whiskeysockets/baileys';
import { messageOf } from '../../../shared/base/errors.ts';
import type { Channel, OutgoingFile } from '../../../shared/channel-kit/channel.ts';
import { ChannelError } from '../../../shared/channel-kit/failure.ts';
import { idempotencyKeyOf } from '../../../shared/channel-kit/kit.ts';
import { setAndEvictOldest } from '../../../shared/channel-kit/recent.ts';
import type { Address } from '../../../shared/wire/channel.ts';
import { format } from '../markup.ts';
import { mediaKindOf } from '../provider.ts';
import type { Gate } from './gate.ts';
import { ownId } from './ids.ts';

/** WhatsApp ignores an edit after 15 minutes, and does not say so. */
const EDIT_WINDOW_MS = 14 * 60_000;
const SEND_TIMEOUT_MS = 60_000;
const UPLOAD_TIMEOUT_MS = 10 * 60_000;
/** How many times a write may fail while connected. It is then dropped, so that it cannot block its chat for ever. */
const MAX_WRITE_FAILURES = 5;

/** Builds the message for a file. It passes bytes, because Baileys would open any path or URL that it is given. */
function buildFileMessage({ name, mime: mimetype, bytes }: OutgoingFile): AnyMessageContent {
  const kind = mediaKindOf(mimetype, bytes.length);
  if (kind === 'image') return { image: bytes, mimetype };
  if (kind === 'video') return { video: bytes, mimetype };
  if (kind === 'voice') return { audio: bytes, mimetype: 'audio/ogg; codecs=opus', ptt: true };
  return kind === 'audio' ? { audio: bytes, mimetype } : { document: bytes, mimetype, fileName: name };
}

/**
 * Sends a message and waits for WhatsApp's acknowledgement. Baileys alone reports success even on a dead connection.
 */
function sendConfirmed(
  socket: WASocket,
  jid: string,
  content: AnyMessageContent,
  messageId: string,
  timeoutMs: number,
) {
  const ackEventName = `TAG:${messageId}`;
  let stopWaiting = () => {};
  return new Promise<proto.IMessage | null | undefined>((resolve, reject) => {
    const timer = setTimeout(reject, timeoutMs, new Error('no answer'));
    const onUpdate = ({ connection }: Partial<ConnectionState>) => {
      if (connection === 'close') reject(new Error('closed'));
    };
    stopWaiting = () => {
      clearTimeout(timer);
      socket.ws.removeAllListeners(ackEventName);
      socket.ev.off('connection.update', onUpdate);
    };
    socket.ev.on('connection.update', onUpdate);
    const acknowledgement = new Promise((done) => socket.ws.once(ackEventName, done));
    Promise.all([socket.sendMessage(jid, content, { messageId }), acknowledgement]).then(
      ([sentMessage]) => resolve(sentMessage?.message),
      reject,
    );
  }).finally(stopWaiting);
}

export function createOutgoing(
  rateLimiter: Gate,
  currentSocket: () => WASocket | undefined,
  whatsappIdOf: (number: string) => string,
) {
  const jidOf = ({ chat }: Address) => `${whatsappIdOf(chat.id)}@s.whatsapp.net`;
  const messageKey = (to: Address, id: string): WAMessageKey => ({ remoteJid: jidOf(to), fromMe: true, id });
  const sentMessages = new Map<string, { at: number; message?: proto.IMessage | null }>();
  const failureCounts = new Map<string, number>();
  let latestWrite: Promise<unknown> | undefined;

  async function write(
    to: Address,
    key: string,
    content: () => AnyMessageContent | Promise<AnyMessageContent>,
    deadlineMs = SEND_TIMEOUT_MS,
  ) {
    const socket = currentSocket();
    if (!socket) throw new ChannelError({ kind: 'unreachable' }, 'not connected');
    const messageId = ownId(key);
    const pendingWrite = rateLimiter.write(async () =>
      sendConfirmed(socket, jidOf(to), await content(), messageId, deadlineMs),
    );
    latestWrite = pendingWrite;
    const message = await pendingWrite.catch((error) => {
      // Count only failures on an open socket. Baileys can report a close 30 seconds after writes began to fail.
      const failureCount = (failureCounts.get(key) ?? 0) + Number(socket.ws.isOpen);
      setAndEvictOldest(failureCounts, key, failureCount);
      throw new ChannelError({ kind: failureCount < MAX_WRITE_FAILURES ? 'unreachable' : 'refused' }, messageOf(error));
    });
    setAndEvictOldest(sentMessages, messageId, { at: Date.now(), message });
    return messageId;
  }

  return {
    // Turn link previews off. To build one, Baileys would fetch any URL that the agent wrote, from this machine.
    post: (part) => write(part.to, part.key, () => ({ text: format(part), linkPreview: null })),
    upload: (file, { to, key }) => write(to, key, () => buildFileMessage(file), UPLOAD_TIMEOUT_MS),
    async edit(messageId, part) {
      if (Date.now() - (sentMessages.get(messageId)?.at ?? 0) > EDIT_WINDOW_MS)
        throw new ChannelError({ kind: 'message-gone' });
      await write(part.to, part.key, () => ({
        text: format(part),
        linkPreview: null,
        edit: messageKey(part.to, messageId),
      }));
    },
    async remove(to, messageId) {
      await write(to, idempotencyKeyOf(messageId, 'remove'), () => ({ delete: messageKey(to, messageId) }));
    },
    /** Resolves once the current write has ended and its result has been sent to the gateway. */
    async waitForSends() {
      await Promise.allSettled([latestWrite]);
      await new Promise(setImmediate);
    },
    showTyping: async (to: Address) => currentSocket()?.sendPresenceUpdate('composing', jidOf(to)),
    /** Baileys calls this to resend a message that the recipient's phone could not decrypt. */
    getMessage: async ({ id }: WAMessageKey) => sentMessages.get(id ?? '')?.message ?? undefined,
  } satisfies Partial<Channel> & Record<string, unknown>;
}
