// Intercepts each message as Baileys decrypts it. Baileys acknowledges a message to WhatsApp and then buffers it for up
// to 30 seconds, so the message would be lost if the connection closed in that time.
import type { BinaryNode, WAMessage, WASocket } from '@whiskeysockets/baileys';
import { setAndEvictOldest } from '../../../shared/channel-kit/recent.ts';
import type { Baileys } from './library.ts';

/** `nextMessage` is the following one in the same chat, if it has arrived. It may not be decrypted yet. */
type MessageHandler = (message: WAMessage, nextMessage?: WAMessage) => Promise<void>;

/**
 * Calls `handle` for each message, in order. `handle` must never reject, and must resolve only once the message is
 * saved.
 */
export function interceptMessages(baileys: Baileys, socket: WASocket, handle: MessageHandler) {
  const { signalRepository: repository } = socket;
  const { decryptMessage } = repository;
  // A stanza is a raw packet from WhatsApp, with the message in it still encrypted.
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

  async function handleDecryptedMessage(stanza: BinaryNode, paddedPlaintext: Uint8Array) {
    const content = baileys.proto.Message.decode(baileys.unpadRandomMax16(paddedPlaintext));
    const message = decodeStanza(stanza, content.deviceSentMessage?.message ?? content);
    const nextStanza = nextStanzas.get(stanza);
    handledIds.add(message.key.id);
    await handle(message, nextStanza && decodeStanza(nextStanza));
  }

  /** Reports content that WhatsApp never gives to linked devices, which Baileys mostly drops without an event. */
  async function reportWithheldMessage(stanza: BinaryNode) {
    const unavailableReason = baileys.getBinaryNodeChild(stanza, 'unavailable')?.attrs.type ?? '';
    const isViewOnce = unavailableReason.startsWith('view_once');
    if (!isViewOnce && !unavailableReason.endsWith('_unavailable_fanout')) return;
    const message = decodeStanza(stanza, {});
    await handle({ ...message, key: { ...message.key, isViewOnce } });
  }

  socket.ws.on('CB:message', (stanza: BinaryNode) => {
    const { from = '', type } = stanza.attrs;
    // Skip groups: there, `decryptMessage` yields only the sender's group key and not the message.
    if (baileys.isJidGroup(from)) return;
    for (const { content } of baileys.getBinaryNodeChildren(stanza, 'enc'))
      if (content instanceof Uint8Array) stanzaByCiphertext.set(content, stanza);
    // Ignore the error from a malformed stanza, which Baileys itself reports to WhatsApp.
    reportWithheldMessage(stanza).catch(() => {});
    if (type === 'reaction') return;
    const previousStanza = newestStanzaBySender.get(from);
    if (previousStanza) nextStanzas.set(previousStanza, stanza);
    setAndEvictOldest(newestStanzaBySender, from, stanza);
  });

  // Save each message inside the transaction that decrypts it, because its one-time key is used up only when that
  // transaction ends. After a crash before then, WhatsApp resends the message and it can still be decrypted.
  repository.decryptMessage = (decryptOptions) =>
    socket.authState.keys.transaction(async () => {
      const paddedPlaintext = await decryptMessage(decryptOptions);
      const stanza = stanzaByCiphertext.get(decryptOptions.ciphertext);
      if (stanza) await handleDecryptedMessage(stanza, paddedPlaintext);
      return paddedPlaintext;
    }, decryptOptions.jid);

  // Handles the messages that were not intercepted at decryption, such as those relayed by the phone. The event's type
  // is not checked, because messages that arrived while Caraka was offline come as `append` and not `notify`.
  socket.ev.on('messages.upsert', ({ messages }) => {
    const unhandledMessages = messages.filter(({ key }) => !handledIds.delete(key.id));
    for (const [index, message] of unhandledMessages.entries()) {
      const nextMessage = unhandledMessages[index + 1];
      void handle(message, nextMessage?.key.remoteJid === message.key.remoteJid ? nextMessage : undefined);
    }
  });
}
