// Translates a message from Baileys into an event for the gateway.

import type { MediaType, proto, WAMessage, WASocket } from '@whiskeysockets/baileys';
import { VIEW_ONCE } from '../../../shared/wire/unsupported.ts';
import type { Contacts } from '../contacts.ts';
import { FORWARD_ORIGIN, type InboundEvent, type MessageContent, mediaContent, quoteFields } from '../inbound.ts';
import { phoneOf } from './auth.ts';
import { isOwnId } from './ids.ts';
import type { Baileys } from './library.ts';

export interface MediaRef {
  kind: MediaType;
  /** The file's path on WhatsApp's media host. The URL that the sender supplies is never used. */
  directPath: string;
  /** The key that decrypts this one file, in base64. */
  mediaKey: string;
}

type Socket = Pick<WASocket, 'user' | 'signalRepository'>;
type Media = proto.Message.IDocumentMessage & { ptt?: boolean | null; viewOnce?: boolean | null };

/** Message types with nothing for the agent to read. An album's items follow as separate messages. */
const IGNORED_TYPES =
  /^(protocol|(enc)?reaction|pollUpdate|encEventResponse|album|keepInChat|pinInChat|limitSharing|stickerSyncRmr|senderKeyDistribution)Message$/i;
const UNSUPPORTED_KIND_LABELS: Record<string, string> = {
  secretEncrypted: 'edit',
  placeholder: 'unknown',
  viewOnce: VIEW_ONCE,
};

function readContent(content: proto.IMessage, type: string): MessageContent {
  const text = content.conversation || content.extendedTextMessage?.text;
  if (text) return { text };
  for (const kind of ['image', 'video', 'audio', 'document'] as const) {
    const media: Media | null | undefined = content[`${kind}Message`];
    if (!media) continue;
    const { directPath, mediaKey, mimetype: mime, fileName: name, ptt: voice, caption } = media;
    // Require a leading slash: the path is appended to WhatsApp's host name, and could otherwise change the host.
    if (!directPath?.startsWith('/') || !mediaKey?.length)
      return { text: caption ?? '', unsupported: media.viewOnce ? VIEW_ONCE : kind };
    const ref: MediaRef = { kind, directPath, mediaKey: Buffer.from(mediaKey).toString('base64') };
    return mediaContent({ kind, ref: JSON.stringify(ref), mime, name, voice }, caption);
  }
  const kind = type.replace(/Message.*/, '');
  return { text: '', unsupported: UNSUPPORTED_KIND_LABELS[kind] ?? kind };
}

export function createTranslator(baileys: Baileys, ownNumber: string, contacts: Contacts) {
  function unwrapMessage(message?: proto.IMessage | null) {
    if (!message) return;
    // Take the content out of wrappers such as that of a disappearing message. A view-once wrapper is empty, so it is
    // kept as it is, to show the message's type.
    const content = baileys.normalizeMessageContent(message) ?? message;
    const type =
      baileys.getContentType(content) ??
      (content.senderKeyDistributionMessage ? 'senderKeyDistributionMessage' : 'unknown');
    const { contextInfo } = Object(Reflect.get(content, type)) as { contextInfo?: proto.IContextInfo | null };
    return { content, type, contextInfo, messageContent: readContent(content, type) };
  }

  /** Finds a sender's phone number. A LID (WhatsApp's anonymous user id) is resolved only by WhatsApp's own mapping. */
  async function findPhoneNumber(socket: Socket, jid: string, alternativeJid = '') {
    const directNumber = phoneOf(jid) ?? phoneOf(alternativeJid);
    if (directNumber || !baileys.isLidUser(jid)) return directNumber;
    const lid = baileys.jidNormalizedUser(jid);
    if (lid === baileys.jidNormalizedUser(socket.user?.lid)) return ownNumber;
    return phoneOf((await socket.signalRepository.lidMapping.getPNForLID(lid)) ?? '');
  }

  return async function translate(
    socket: Socket,
    message: WAMessage,
    nextMessage?: WAMessage,
  ): Promise<InboundEvent | undefined> {
    const { key, pushName, messageTimestamp } = message;
    const { id, remoteJid: jid, fromMe } = key;
    const outerMessage = unwrapMessage(key.isViewOnce ? { viewOnceMessage: {} } : message.message);
    // A message that could not be decrypted has no content. WhatsApp sends it again under the same id.
    if (!id || !jid || !outerMessage || (fromMe && isOwnId(id)) || /@(broadcast|newsletter)$/.test(jid)) return;
    const { editedMessage, key: originalKey } = outerMessage.content.protocolMessage ?? {};
    const innerMessage = editedMessage ? unwrapMessage(editedMessage) : outerMessage;
    // The phone also sends its linked devices control messages of types that Baileys does not know.
    if (!innerMessage || IGNORED_TYPES.test(innerMessage.type) || (fromMe && innerMessage.type === 'unknown')) return;

    const isGroup = Boolean(baileys.isJidGroup(jid));
    // Find the other person's phone number. If the linked phone sent the message, `remoteJidAlt` may be our own
    // address, so it is not used.
    const phone = await (isGroup
      ? findPhoneNumber(socket, key.participant ?? '', key.participantAlt)
      : findPhoneNumber(socket, jid, fromMe ? undefined : key.remoteJidAlt));
    // Ignore the messages that the linked number's owner writes to other people: they are not meant for Caraka.
    if (fromMe && (isGroup || phone !== ownNumber)) return;
    if (!phone) {
      const detail = `${isGroup ? key.participant : jid} was refused: WhatsApp gave no phone number for it.`;
      return { id: `${jid}/${id}`, fact: { type: 'report', event: 'whatsapp_unknown_sender', detail } };
    }
    const sender = isGroup ? contacts.listedAs(phone) : contacts.recognise(phone);
    const { isForwarded, quotedMessage } = innerMessage.contextInfo ?? {};
    // A forwarded message and the user's comment on it are two messages, in either order, but one task.
    const hasFollowUp = nextMessage && (isForwarded || unwrapMessage(nextMessage.message)?.contextInfo?.isForwarded);
    return {
      id: `${phone}/${id}`,
      fact: {
        type: 'message',
        chat: { id: isGroup ? jid : sender, room: isGroup },
        sender: { id: sender, name: pushName || phone },
        threads: false,
        message: (editedMessage && originalKey?.id) || id,
        sentAt: baileys.toNumber(messageTimestamp) * 1000,
        ...innerMessage.messageContent,
        ...quoteFields(unwrapMessage(quotedMessage)?.messageContent),
        more: hasFollowUp || innerMessage.messageContent.more,
        forwardedFrom: isForwarded ? FORWARD_ORIGIN : undefined,
        edited: editedMessage ? true : undefined,
      },
    };
  };
}
