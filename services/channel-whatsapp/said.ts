// What a person said, in the form that both providers give it.
import type { Attachment, ChannelRequest } from '../../shared/wire/channel.ts';
import type { Of } from '../../shared/wire/values.ts';

export interface Heard {
  /** The same each time that WhatsApp repeats it. */
  id: string;
  fact: ChannelRequest;
}

/** The part of a message that depends on its kind. */
export type Said = Pick<Of<ChannelRequest, 'message'>, 'text' | 'attachments' | 'more' | 'unsupported'>;

/** WhatsApp does not say whose message it was. */
export const FORWARDED = 'another WhatsApp chat';
const EXTENSIONS: Record<string, string> = { jpeg: 'jpg', mpeg: 'mp3', plain: 'txt', 'octet-stream': 'bin' };

type Media = { kind: string; ref: string; mime?: string | null; name?: string | null; voice?: boolean | null };

export function withMedia({ kind, ref, mime: given, name, voice }: Media, caption?: string | null): Said {
  const mime = given?.split(';')[0] || 'application/octet-stream';
  const subtype = mime.split('/')[1] ?? 'bin';
  const fallback = `${voice ? 'voice' : kind}.${EXTENSIONS[subtype] ?? subtype}`;
  const attachment: Attachment = { ref, mime, name: name || fallback, voice: voice || undefined };
  // An album comes as separate messages, with nothing to say which is the last.
  return { text: caption ?? '', attachments: [attachment], more: kind === 'image' || kind === 'video' || undefined };
}

/** The fields of a message that replies to `said`. */
export function quoting(said?: Said) {
  if (!said) return {};
  const { text, attachments, unsupported } = said;
  return { quote: text || `[${attachments?.[0]?.name ?? unsupported}]`, quotedAttachments: attachments };
}
