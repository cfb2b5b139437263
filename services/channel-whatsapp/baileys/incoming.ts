// Turns a message from Baileys into the fact that the gateway hears, if there is one.
import type { proto, WAMessage, WASocket } from '@whiskeysockets/baileys';
import { phoneOf } from '../../../shared/whatsapp/auth.ts';
import type { Baileys } from '../../../shared/whatsapp/baileys.ts';
import { FORWARDED, type Heard, type Said, withMedia } from '../provider.ts';
import { isOwnId } from './ids.ts';
import type { MediaRef } from './media.ts';

type Socket = Pick<WASocket, 'user' | 'signalRepository'>;

/** Not something that a person said. An album's items follow as messages of their own. */
const NO_MESSAGE = /^(protocol|(enc)?reaction|pollUpdate|album|keepInChat|pinInChat|placeholder)Message$/i;

function saidIn(content: proto.IMessage, type: string): Said {
  const words = content.conversation || content.extendedTextMessage?.text;
  if (words) return { text: words };
  for (const kind of ['image', 'video', 'audio', 'document'] as const) {
    const media: (proto.Message.IDocumentMessage & { ptt?: boolean | null }) | null | undefined =
      content[`${kind}Message`];
    if (!media) continue;
    const { directPath, mediaKey, mimetype: mime, fileName: name, ptt: voice, caption } = media;
    // Anything else could lead to another host.
    if (!directPath?.startsWith('/') || !mediaKey?.length) return { text: caption ?? '', unsupported: kind };
    const ref: MediaRef = { kind, directPath, mediaKey: Buffer.from(mediaKey).toString('base64') };
    return withMedia({ kind, ref: JSON.stringify(ref), mime, name, voice }, caption);
  }
  return { text: '', unsupported: type === 'secretEncryptedMessage' ? 'edit' : type.replace(/Message.*/, '') };
}

export function createTranslator(baileys: Baileys, ownNumber: string) {
  function read(message?: proto.IMessage | null) {
    const content = baileys.normalizeMessageContent(message);
    const type = baileys.getContentType(content);
    if (!content || !type) return;
    const { contextInfo } = Object(content[type]) as { contextInfo?: proto.IContextInfo | null };
    return { content, type, contextInfo, said: saidIn(content, type) };
  }

  function quoteIn(context?: proto.IContextInfo | null) {
    const said = read(context?.quotedMessage)?.said;
    return said && (said.text || `[${said.attachments?.[0]?.name ?? said.unsupported}]`);
  }

  /** The digits of a LID are no phone number, so one counts only through WhatsApp's own mapping. */
  async function numberOf(socket: Socket, jid: string, alternative = '') {
    const given = phoneOf(jid) ?? phoneOf(alternative);
    if (given || !baileys.isLidUser(jid)) return given;
    const lid = baileys.jidNormalizedUser(jid);
    if (lid === baileys.jidNormalizedUser(socket.user?.lid)) return ownNumber;
    return phoneOf((await socket.signalRepository.lidMapping.getPNForLID(lid)) ?? '');
  }

  return async function translate(socket: Socket, message: WAMessage): Promise<Heard | undefined> {
    const { key, pushName, messageTimestamp } = message;
    const { id, remoteJid: jid, fromMe } = key;
    const outer = read(message.message);
    // One that could not be decrypted has no content yet, and comes again under the same id.
    if (!id || !jid || !outer || (fromMe && isOwnId(id)) || /@(broadcast|newsletter)$/.test(jid)) return;
    const { editedMessage, key: original } = outer.content.protocolMessage ?? {};
    const inner = editedMessage ? read(editedMessage) : outer;
    if (!inner || NO_MESSAGE.test(inner.type)) return;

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
    return {
      id: `${phone}/${id}`,
      fact: {
        type: 'message',
        chat: { id: room ? jid : phone, room },
        sender: { id: phone, name: pushName || phone },
        threads: false,
        message: (editedMessage && original?.id) || id,
        sentAt: baileys.toNumber(messageTimestamp) * 1000,
        ...inner.said,
        quote: quoteIn(inner.contextInfo),
        forwardedFrom: inner.contextInfo?.isForwarded ? FORWARDED : undefined,
        edited: editedMessage ? true : undefined,
      },
    };
  };
}
