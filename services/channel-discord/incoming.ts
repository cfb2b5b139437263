// What a Discord message says to the bot, if anything.
import {
  type APIAttachment,
  type APIMessage,
  type APIUser,
  MessageFlags,
  MessageType,
} from '@discordjs/core/http-only';
import { timeOf } from '../../shared/discord/memory.ts';
import type { Attachment, ChannelFact } from '../../shared/wire/channel.ts';
import type { Of } from '../../shared/wire/values.ts';

/** The parts of a `message` fact that do not depend on where it was sent. */
export type Words = Omit<Of<ChannelFact, 'message'>, 'type' | 'chat' | 'threads'>;

/** Discord does not say who wrote what is forwarded. */
const FORWARD_ORIGIN = 'another Discord chat';

export const senderOf = ({ id, global_name, username }: APIUser) => ({ id, name: global_name ?? username });

export const attachmentOf = ({ url, filename, content_type }: APIAttachment, voice = false): Attachment => ({
  ref: url,
  name: filename,
  mime: content_type?.split(';')[0] ?? 'application/octet-stream',
  voice: voice || undefined,
});

const withoutMention = (text: string, bot: string) =>
  text.replace(new RegExp(`^\\s*<@!?${bot}>[,:]?\\s*| ?<@!?${bot}>`, 'g'), '');

function quoteOf({ referenced_message: earlier }: APIMessage, bot: string) {
  if (!earlier) return undefined;
  const files = earlier.attachments.map(({ filename }) => `[${filename}]`).join(' ');
  return withoutMention(earlier.content, bot) || files || undefined;
}

/** In a guild, the content of a message that does not mention the bot is withheld from it. */
function isForBot(message: APIMessage, bot: string, inGuild: boolean) {
  const { author, webhook_id, type, mentions } = message;
  if (author.bot || webhook_id || (type !== MessageType.Default && type !== MessageType.Reply)) return false;
  return !inGuild || mentions.some(({ id }) => id === bot);
}

export function readMessage(message: APIMessage, bot: string, inGuild: boolean, edited = false): Words | undefined {
  if (!isForBot(message, bot, inGuild)) return undefined;
  const forward = message.message_snapshots?.[0]?.message;
  const { content, attachments, flags = 0, sticker_items } = forward ?? message;
  const empty = !content && !attachments.length;
  const voice = Boolean(flags & MessageFlags.IsVoiceMessage);
  const kind = sticker_items?.length ? 'sticker' : message.poll && 'poll';
  return {
    sender: senderOf(message.author),
    message: message.id,
    sentAt: edited ? Date.parse(`${message.edited_timestamp}`) : timeOf(message.id),
    text: forward ? content : withoutMention(content, bot),
    attachments: attachments.length ? attachments.map((each) => attachmentOf(each, voice)) : undefined,
    quote: quoteOf(message, bot),
    forwardedFrom: forward && FORWARD_ORIGIN,
    edited: edited || undefined,
    unsupported: empty ? kind : undefined,
  };
}
