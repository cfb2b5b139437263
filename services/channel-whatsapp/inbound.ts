// Incoming messages, in the form that both providers translate them to.
import type { Attachment, ChannelRequest } from '../../shared/wire/channel.ts';
import type { Of } from '../../shared/wire/values.ts';

export interface InboundEvent {
  /** Stays the same when WhatsApp delivers the event again, so that the gateway can drop duplicates. */
  id: string;
  fact: ChannelRequest;
}

/** The fields of a message that depend on its type: text, media, or something unsupported. */
export type MessageContent = Pick<Of<ChannelRequest, 'message'>, 'text' | 'attachments' | 'more' | 'unsupported'>;

/** Stands in for the author of a forwarded message, whom WhatsApp does not name. */
export const FORWARD_ORIGIN = 'another WhatsApp chat';
const EXTENSION_BY_SUBTYPE: Record<string, string> = { jpeg: 'jpg', mpeg: 'mp3', plain: 'txt', 'octet-stream': 'bin' };

type Media = { kind: string; ref: string; mime?: string | null; name?: string | null; voice?: boolean | null };

export function mediaContent(
  { kind, ref, mime: declaredMime, name, voice }: Media,
  caption?: string | null,
): MessageContent {
  const mime = declaredMime?.split(';')[0] || 'application/octet-stream';
  const subtype = mime.split('/')[1] ?? 'bin';
  const fallbackName = `${voice ? 'voice' : kind}.${EXTENSION_BY_SUBTYPE[subtype] ?? subtype}`;
  const attachment: Attachment = { ref, mime, name: name || fallbackName, voice: voice || undefined };
  // An album arrives as separate messages with no end marker, so `more` asks the gateway to wait for the next.
  return { text: caption ?? '', attachments: [attachment], more: kind === 'image' || kind === 'video' || undefined };
}

/** Returns the fields that tell the gateway which message a reply quotes: its text and its attachments. */
export function quoteFields(messageContent?: MessageContent) {
  if (!messageContent) return {};
  const { text, attachments, unsupported } = messageContent;
  return { quote: text || `[${attachments?.[0]?.name ?? unsupported}]`, quotedAttachments: attachments };
}
