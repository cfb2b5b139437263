// Baileys spends a message's key, confirms the message to WhatsApp, and then holds it for up to 30 seconds in a buffer
// that a closed connection discards. So each one is taken as it is decrypted, before any of that.
import type { BinaryNode, WAMessage, WASocket } from '@whiskeysockets/baileys';
import { remember } from '../../../shared/channel-kit/recent.ts';
import type { Baileys } from './library.ts';

/** `next` is the following message in that chat, if it has arrived already. It has no content until it is decrypted. */
type Take = (message: WAMessage, next?: WAMessage) => Promise<void>;

/** Calls `take` for each message, in order. It must not reject, and resolves once the message would outlast a crash. */
export function takeMessages(baileys: Baileys, socket: WASocket, take: Take) {
  const { signalRepository: repository } = socket;
  const { decryptMessage } = repository;
  const stanzas = new WeakMap<object, BinaryNode>();
  const newestFrom = new Map<string, BinaryNode>();
  const followers = new WeakMap<BinaryNode, BinaryNode>();
  const taken = new Set<unknown>();

  function messageIn(stanza: BinaryNode, content?: WAMessage['message']) {
    const { id: me = '', lid = '' } = socket.user ?? {};
    const { fullMessage: message } = baileys.decodeMessageNode(stanza, me, lid);
    message.message = content;
    baileys.cleanMessage(message, me, lid);
    return message;
  }

  async function takeEarly(stanza: BinaryNode, padded: Uint8Array) {
    const content = baileys.proto.Message.decode(baileys.unpadRandomMax16(padded));
    const message = messageIn(stanza, content.deviceSentMessage?.message ?? content);
    const follower = followers.get(stanza);
    taken.add(message.key.id);
    await take(message, follower && messageIn(follower));
  }

  /** WhatsApp keeps some content from linked devices for good. Baileys drops most of these stanzas without an event. */
  async function takeWithheld(stanza: BinaryNode) {
    const reason = baileys.getBinaryNodeChild(stanza, 'unavailable')?.attrs.type ?? '';
    const isViewOnce = reason.startsWith('view_once');
    if (!isViewOnce && !reason.endsWith('_unavailable_fanout')) return;
    const message = messageIn(stanza, {});
    await take({ ...message, key: { ...message.key, isViewOnce } });
  }

  socket.ws.on('CB:message', (stanza: BinaryNode) => {
    const { from = '', type } = stanza.attrs;
    // In a group, this is only the sender's key for the message itself.
    if (baileys.isJidGroup(from)) return;
    for (const { content } of baileys.getBinaryNodeChildren(stanza, 'enc'))
      if (content instanceof Uint8Array) stanzas.set(content, stanza);
    // Baileys reports a malformed stanza to WhatsApp itself.
    takeWithheld(stanza).catch(() => {});
    if (type === 'reaction') return;
    const previous = newestFrom.get(from);
    if (previous) followers.set(previous, stanza);
    remember(newestFrom, from, stanza);
  });

  // The spent key is saved when the transaction ends. Until then, the message can be decrypted again if it is repeated.
  repository.decryptMessage = (sealed) =>
    socket.authState.keys.transaction(async () => {
      const padded = await decryptMessage(sealed);
      const stanza = stanzas.get(sealed.ciphertext);
      if (stanza) await takeEarly(stanza, padded);
      return padded;
    }, sealed.jid);

  // The rest, such as one that the phone passed on. `append` is also how those come that waited while Caraka was away.
  socket.ev.on('messages.upsert', ({ messages }) => {
    const fresh = messages.filter(({ key }) => !taken.delete(key.id));
    for (const [index, message] of fresh.entries()) {
      const next = fresh[index + 1];
      void take(message, next?.key.remoteJid === message.key.remoteJid ? next : undefined);
    }
  });
}
