// What the two providers have in common.
import type { Say } from '../../shared/channel/channel.ts';
import { wait } from '../../shared/channel/wait.ts';
import type { Config } from '../../shared/config/schema.ts';
import { SetupError } from '../../shared/errors.ts';
import type { Service } from '../../shared/service.ts';
import type { Attachment, ChannelFact } from '../../shared/wire/channel.ts';
import type { Of } from '../../shared/wire/values.ts';

export type Settings = NonNullable<Config['whatsapp']>;

export interface Heard {
  /** The same each time that WhatsApp repeats it. */
  id: string;
  fact: ChannelFact;
}

/** The part of a message that depends on its kind. */
export type Said = Pick<Of<ChannelFact, 'message'>, 'text' | 'attachments' | 'more' | 'unsupported'>;

export const NO_THREADS_OR_ROOMS = { rooms: false, liveThreadNames: false, bounces: true };
export const MAX_FILE_BYTES = 100 * 2 ** 20;
/** WhatsApp does not say whose message it was. */
export const FORWARDED = 'another WhatsApp chat';

const ALERT_PATIENCE_MS = 5000;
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

/** How WhatsApp will show a file. It plays only these formats, and only up to these sizes. */
export function mediaKindOf(mime: string, bytes: number) {
  if (/^image\/(jpeg|png)$/.test(mime) && bytes <= 5e6) return 'image';
  if (bytes > 16e6) return 'document';
  if (/^audio\/(ogg|opus)\b/.test(mime)) return 'voice';
  if (/^audio\/(aac|amr|mpeg|mp4)$/.test(mime)) return 'audio';
  return mime === 'video/mp4' ? 'video' : 'document';
}

/** Stops until the user has put `problem` right. They cannot be told here, so the other channels do it. */
export async function giveUp(service: Service, say: Say, event: string, problem: string): Promise<never> {
  await Promise.race([say({ type: 'report', event, detail: problem, alert: problem }), wait(ALERT_PATIENCE_MS)]);
  return service.fail(new SetupError(problem));
}
