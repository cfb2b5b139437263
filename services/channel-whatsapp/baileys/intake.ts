// Baileys spends a message's key, confirms the message to WhatsApp, and then holds it for up to 30 seconds in a buffer
// that a closed connection discards. So each one is taken as it is decrypted, before any of that.
import type { BinaryNode, WAMessage, WASocket } from '@whiskeysockets/baileys';
import type { Baileys } from '../../../shared/whatsapp/baileys.ts';

/** Calls `take` for each message, in order. It must not reject, and resolves once the message would outlast a crash. */
export function takeMessages(baileys: Baileys, socket: WASocket, take: (message: WAMessage) => Promise<void>) {
  const { signalRepository: repository } = socket;
  const { decryptMessage } = repository;
  const stanzas = new WeakMap<object, BinaryNode>();
  const taken = new Set<unknown>();

  async function takeEarly(stanza: BinaryNode, padded: Uint8Array) {
    const { id: me = '', lid = '' } = socket.user ?? {};
    const content = baileys.proto.Message.decode(baileys.unpadRandomMax16(padded));
    const { fullMessage: message } = baileys.decodeMessageNode(stanza, me, lid);
    message.message = content.deviceSentMessage?.message ?? content;
    baileys.cleanMessage(message, me, lid);
    taken.add(message.key.id);
    await take(message);
  }

  socket.ws.on('CB:message', (stanza: BinaryNode) => {
    // In a group, this is only the sender's key for the message itself.
    if (baileys.isJidGroup(stanza.attrs.from)) return;
    for (const { content } of baileys.getBinaryNodeChildren(stanza, 'enc'))
      if (content instanceof Uint8Array) stanzas.set(content, stanza);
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
    for (const message of messages) if (!taken.delete(message.key.id)) void take(message);
  });
}
