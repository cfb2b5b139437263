// What a Discord message says to the bot, if anything.

import {
  type APIAttachment,
  type APIMessage,
  type APIUser,
  MessageFlags,
  MessageType,
} from '@discordjs/core/http-only';
import { timeOf } from './client/memory.ts';
import { paragraphs } from '../../shared/markdown/write.ts';
import { ROLE_MENTION } from '../../shared/wire/unsupported.ts';
import type { Attachment, ChannelRequest } from '../../shared/wire/channel.ts';
import type { Of } from '../../shared/wire/values.ts';
import type { Bot } from './bot.ts';
import type { Missed } from './catch-up.ts';
import { componentText, embedText, isPreview } from './embeds.ts';

/** The parts of a `message` fact that do not depend on where it was sent. */
export type Words = Omit<Of<ChannelRequest, 'message'>, 'type' | 'chat' | 'threads'>;

/** Discord does not say who wrote what is forwarded. */
const FORWARD_ORIGIN = 'another Discord chat';

export const senderOf = ({ id, global_name, username }: APIUser) => ({ id, name: global_name ?? username });

export const attachmentOf = ({ url, filename, content_type }: APIAttachment, voice = false): Attachment => ({
  ref: url,
  name: filename,
  mime: content_type?.split(';')[0] ?? 'application/octet-stream',
  voice: voice || undefined,
});

type Body = Pick<APIMessage, 'content' | 'attachments' | 'flags' | 'sticker_items'> &
  Partial<Pick<APIMessage, 'embeds' | 'components'>>;

const forwardIn = (message: APIMessage): Body | undefined => message.message_snapshots?.[0]?.message;

function withoutMention(text: string, bot: string, role = bot) {
  const mention = `<@(?:!?${bot}|&${role})>`;
  return text.replace(new RegExp(`^\\s*${mention}[,:]?\\s*| ?${mention}`, 'g'), '');
}

function filesOf({ attachments, flags = 0 }: Body) {
  const voice = Boolean(flags & MessageFlags.IsVoiceMessage);
  return attachments.length ? attachments.map((each) => attachmentOf(each, voice)) : undefined;
}

/** Everything that can be read in a message that is quoted or forwarded. */
const allWordsOf = (body: Body) =>
  paragraphs(body.content, componentText(body.components), ...(body.embeds ?? []).map((each) => embedText(each, body)));

/** A person types no embed, so those of their own message are set apart like a quotation. */
function quoteOf(message: APIMessage, earlier: Body | undefined, bot: string) {
  const embeds = message.embeds.filter((each) => !isPreview(each, message)).map((each) => embedText(each, message));
  return paragraphs(earlier && withoutMention(allWordsOf(earlier), bot), ...embeds) || undefined;
}

const mentionsBot = ({ guild_id, mentions }: Missed, bot: string) => !guild_id || mentions.some(({ id }) => id === bot);

/** In a guild, the content of a message that does not mention the bot is withheld from it. */
export function mayBeForBot(message: Missed, bot: string) {
  const { author, webhook_id, type, mention_roles } = message;
  if (author.bot || webhook_id || (type !== MessageType.Default && type !== MessageType.Reply)) return false;
  return mentionsBot(message, bot) || mention_roles.length > 0;
}

/** `role` is the bot's own role, if the message mentions that. */
export function readMessage({ id: bot }: Bot, message: Missed, role?: string, edited = false): Words | undefined {
  if (!role && !mentionsBot(message, bot)) return undefined;
  const heading = {
    sender: senderOf(message.author),
    message: message.id,
    sentAt: edited ? Date.parse(`${message.edited_timestamp}`) : timeOf(message.id),
    edited: edited || undefined,
  };
  const isWithheld = role && !message.content;
  if (isWithheld) return edited ? undefined : { ...heading, text: '', unsupported: ROLE_MENTION };

  const forward = forwardIn(message);
  const body = forward ?? message;
  const { referenced_message: repliedTo } = message;
  const earlier = repliedTo ? (forwardIn(repliedTo) ?? repliedTo) : undefined;
  const text = forward ? allWordsOf(forward) : withoutMention(message.content, bot, role);
  const kind = body.sticker_items?.length ? 'sticker' : message.poll && 'poll';
  return {
    ...heading,
    text,
    attachments: filesOf(body),
    quote: quoteOf(message, earlier, bot),
    quotedAttachments: earlier && filesOf(earlier),
    forwardedFrom: forward && FORWARD_ORIGIN,
    unsupported: text || body.attachments.length ? undefined : kind,
  };
}
