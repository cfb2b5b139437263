// Turns a message from Baileys into the fact that the gateway hears, if there is one.

import type { MediaType, proto, WAMessage, WASocket } from '@whiskeysockets/baileys';
import { VIEW_ONCE } from '../../../shared/wire/unsupported.ts';
import { phoneOf } from './auth.ts';
import type { Baileys } from './library.ts';
import type { Contacts } from '../contacts.ts';
import { FORWARDED, type Heard, quoting, type Said, withMedia } from '../said.ts';
import { isOwnId } from './ids.ts';

export interface MediaRef {
  kind: MediaType;
  /** The sender also names a host, which is never used. */
  directPath: string;
  /** Base64. It opens only this file. */
  mediaKey: string;
}

type Socket = Pick<WASocket, 'user' | 'signalRepository'>;
type Media = proto.Message.IDocumentMessage & { ptt?: boolean | null; viewOnce?: boolean | null };

/** Not something that a person said. An album's items follow as messages of their own. */
const NO_MESSAGE =
  /^(protocol|(enc)?reaction|pollUpdate|encEventResponse|album|keepInChat|pinInChat|limitSharing|stickerSyncRmr|senderKeyDistribution)Message$/i;
const KIND_NAMES: Record<string, string> = { secretEncrypted: 'edit', placeholder: 'unknown', viewOnce: VIEW_ONCE };

function saidIn(content: proto.IMessage, type: string): Said {
  const words = content.conversation || content.extendedTextMessage?.text;
  if (words) return { text: words };
  for (const kind of ['image', 'video', 'audio', 'document'] as const) {
    const media: Media | null | undefined = content[`${kind}Message`];
    if (!media) continue;
    const { directPath, mediaKey, mimetype: mime, fileName: name, ptt: voice, caption } = media;
    // Anything else could lead to another host.
    if (!directPath?.startsWith('/') || !mediaKey?.length)
      return { text: caption ?? '', unsupported: media.viewOnce ? VIEW_ONCE : kind };
    const ref: MediaRef = { kind, directPath, mediaKey: Buffer.from(mediaKey).toString('base64') };
    return withMedia({ kind, ref: JSON.stringify(ref), mime, name, voice }, caption);
  }
  const kind = type.replace(/Message.*/, '');
  return { text: '', unsupported: KIND_NAMES[kind] ?? kind };
}

export function createTranslator(baileys: Baileys, ownNumber: string, contacts: Contacts) {
  function read(message?: proto.IMessage | null) {
    if (!message) return;
    // A wrapper with nothing in it, such as a view-once one, stands for itself.
    const content = baileys.normalizeMessageContent(message) ?? message;
    const type =
      baileys.getContentType(content) ??
      (content.senderKeyDistributionMessage ? 'senderKeyDistributionMessage' : 'unknown');
    const { contextInfo } = Object(Reflect.get(content, type)) as { contextInfo?: proto.IContextInfo | null };
    return { content, type, contextInfo, said: saidIn(content, type) };
  }

  /** The digits of a LID are no phone number, so one counts only through WhatsApp's own mapping. */
  async function numberOf(socket: Socket, jid: string, alternative = '') {
    const given = phoneOf(jid) ?? phoneOf(alternative);
    if (given || !baileys.isLidUser(jid)) return given;
    const lid = baileys.jidNormalizedUser(jid);
    if (lid === baileys.jidNormalizedUser(socket.user?.lid)) return ownNumber;
    return phoneOf((await socket.signalRepository.lidMapping.getPNForLID(lid)) ?? '');
  }

  return async function translate(socket: Socket, message: WAMessage, next?: WAMessage): Promise<Heard | undefined> {
    const { key, pushName, messageTimestamp } = message;
    const { id, remoteJid: jid, fromMe } = key;
    const outer = read(key.isViewOnce ? { viewOnceMessage: {} } : message.message);
    // One that could not be decrypted has no content yet, and comes again under the same id.
    if (!id || !jid || !outer || (fromMe && isOwnId(id)) || /@(broadcast|newsletter)$/.test(jid)) return;
    const { editedMessage, key: original } = outer.content.protocolMessage ?? {};
    const inner = editedMessage ? read(editedMessage) : outer;
    // The phone also sends its linked devices signals of kinds that Baileys does not know.
    if (!inner || NO_MESSAGE.test(inner.type) || (fromMe && inner.type === 'unknown')) return;

    const room = Boolean(baileys.isJidGroup(jid));
    // On a message from the phone, the alternative address may be the phone's own rather than the chat's.
    const phone = await (room
      ? numberOf(socket, key.participant ?? '', key.participantAlt)
      : numberOf(socket, jid, fromMe ? undefined : key.remoteJidAlt));
    // What the owner of the number writes to other people is not meant for Caraka.
    if (fromMe && (room || phone !== ownNumber)) return;
    if (!phone) {
      const detail = `${room ? key.participant : jid} was refused: WhatsApp gave no phone number for it.`;
      return { id: `${jid}/${id}`, fact: { type: 'report', event: 'whatsapp_unknown_sender', detail } };
    }
    const sender = room ? contacts.listedAs(phone) : contacts.recognise(phone);
    const { isForwarded, quotedMessage } = inner.contextInfo ?? {};
    // A forward's comment comes before it or after it.
    const continues = next && (isForwarded || read(next.message)?.contextInfo?.isForwarded);
    return {
      id: `${phone}/${id}`,
      fact: {
        type: 'message',
        chat: { id: room ? jid : sender, room },
        sender: { id: sender, name: pushName || phone },
        threads: false,
        message: (editedMessage && original?.id) || id,
        sentAt: baileys.toNumber(messageTimestamp) * 1000,
        ...inner.said,
        ...quoting(read(quotedMessage)?.said),
        more: continues || inner.said.more,
        forwardedFrom: isForwarded ? FORWARDED : undefined,
        edited: editedMessage ? true : undefined,
      },
    };
  };
}
