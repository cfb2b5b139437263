// Baileys uses up a message's one-time key, acknowledges the message, and then buffers it for up to 30 seconds. If the
// connection closes in that time, the message is lost. So this file intercepts each message as it is decrypted.
import type { BinaryNode, WAMessage, WASocket } from '@whiskeysockets/baileys';
import { remember } from '../../../shared/channel-kit/recent.ts';
import type { Baileys } from './library.ts';

/** `next` is the following message in the same chat, if one has arrived. Its content may not be decrypted yet. */
type MessageHandler = (message: WAMessage, next?: WAMessage) => Promise<void>;

/**
 * Calls `handle` for each message, in order. `handle` must never reject, and must resolve only once the message is
 * saved.
 */
export function interceptMessages(baileys: Baileys, socket: WASocket, handle: MessageHandler) {
  const { signalRepository: repository } = socket;
  const { decryptMessage } = repository;
  const stanzaByCiphertext = new WeakMap<object, BinaryNode>();
  const newestStanzaBySender = new Map<string, BinaryNode>();
  const nextStanzas = new WeakMap<BinaryNode, BinaryNode>();
  const handledIds = new Set<unknown>();

  function decodeStanza(stanza: BinaryNode, content?: WAMessage['message']) {
    const { id: ownJid = '', lid = '' } = socket.user ?? {};
    const { fullMessage: message } = baileys.decodeMessageNode(stanza, ownJid, lid);
    message.message = content;
    baileys.cleanMessage(message, ownJid, lid);
    return message;
  }

  async function handleDecrypted(stanza: BinaryNode, paddedPlaintext: Uint8Array) {
    const content = baileys.proto.Message.decode(baileys.unpadRandomMax16(paddedPlaintext));
    const message = decodeStanza(stanza, content.deviceSentMessage?.message ?? content);
    const nextStanza = nextStanzas.get(stanza);
    handledIds.add(message.key.id);
    await handle(message, nextStanza && decodeStanza(nextStanza));
  }

  /** Reports content that WhatsApp never gives to linked devices, which Baileys mostly drops without an event. */
  async function handleWithheld(stanza: BinaryNode) {
    const reason = baileys.getBinaryNodeChild(stanza, 'unavailable')?.attrs.type ?? '';
    const isViewOnce = reason.startsWith('view_once');
    if (!isViewOnce && !reason.endsWith('_unavailable_fanout')) return;
    const message = decodeStanza(stanza, {});
    await handle({ ...message, key: { ...message.key, isViewOnce } });
  }

  socket.ws.on('CB:message', (stanza: BinaryNode) => {
    const { from = '', type } = stanza.attrs;
    // Skip groups: there, `decryptMessage` yields only the sender's group key and not the message.
    if (baileys.isJidGroup(from)) return;
    for (const { content } of baileys.getBinaryNodeChildren(stanza, 'enc'))
      if (content instanceof Uint8Array) stanzaByCiphertext.set(content, stanza);
    // Baileys reports a malformed stanza to WhatsApp itself.
    handleWithheld(stanza).catch(() => {});
    if (type === 'reaction') return;
    const previousStanza = newestStanzaBySender.get(from);
    if (previousStanza) nextStanzas.set(previousStanza, stanza);
    remember(newestStanzaBySender, from, stanza);
  });

  // Save each message inside the transaction that decrypts it, because its one-time key is used up only when that
  // transaction ends. After a crash before then, WhatsApp resends the message and it can still be decrypted.
  repository.decryptMessage = (decryptOptions) =>
    socket.authState.keys.transaction(async () => {
      const paddedPlaintext = await decryptMessage(decryptOptions);
      const stanza = stanzaByCiphertext.get(decryptOptions.ciphertext);
      if (stanza) await handleDecrypted(stanza, paddedPlaintext);
      return paddedPlaintext;
    }, decryptOptions.jid);

  // Handles the messages that were not intercepted, such as those relayed by the phone. Upserts of type `append` count
  // too, because messages that arrived while Caraka was offline have that type.
  socket.ev.on('messages.upsert', ({ messages }) => {
    const unhandledMessages = messages.filter(({ key }) => !handledIds.delete(key.id));
    for (const [index, message] of unhandledMessages.entries()) {
      const next = unhandledMessages[index + 1];
      void handle(message, next?.key.remoteJid === message.key.remoteJid ? next : undefined);
    }
  });
}
