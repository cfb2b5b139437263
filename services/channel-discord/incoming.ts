// Decides whether a Discord message is for the bot, and reads its text, files and quotation.

import {
  type APIAttachment,
  type APIMessage,
  type APIUser,
  MessageFlags,
  MessageType,
} from '@discordjs/core/http-only';
import { paragraphs } from '../../shared/markdown/write.ts';
import type { Attachment, ChannelRequest } from '../../shared/wire/channel.ts';
import { ROLE_MENTION } from '../../shared/wire/unsupported.ts';
import type { Of } from '../../shared/wire/values.ts';
import type { Bot } from './bot.ts';
import type { Message } from './catch-up.ts';
import { componentText, embedText, isLinkPreview } from './embeds.ts';
import { timeOf } from './state.ts';

/** The parts of a `message` fact that do not depend on where it was sent. */
export type MessageFields = Omit<Of<ChannelRequest, 'message'>, 'type' | 'chat' | 'threads'>;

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
const allTextOf = (body: Body) =>
  paragraphs(body.content, componentText(body.components), ...(body.embeds ?? []).map((each) => embedText(each, body)));

/** The quoted message's text, plus this message's embeds. A person cannot type an embed, so it counts as quoted. */
function quoteOf(message: APIMessage, earlier: Body | undefined, bot: string) {
  const embeds = message.embeds.filter((each) => !isLinkPreview(each, message)).map((each) => embedText(each, message));
  return paragraphs(earlier && withoutMention(allTextOf(earlier), bot), ...embeds) || undefined;
}

const mentionsBot = ({ guild_id, mentions }: Message, bot: string) =>
  !guild_id || mentions.some(({ id }) => id === bot);

/** In a guild, only messages with a mention count. Discord hides the content of the others from the bot. */
export function mayBeForBot(message: Message, bot: string) {
  const { author, webhook_id, type, mention_roles } = message;
  if (author.bot || webhook_id || (type !== MessageType.Default && type !== MessageType.Reply)) return false;
  return mentionsBot(message, bot) || mention_roles.length > 0;
}

/** `role` is the bot's own role, if the message mentions that. */
export function readMessage(
  { id: bot }: Bot,
  message: Message,
  role?: string,
  edited = false,
): MessageFields | undefined {
  if (!role && !mentionsBot(message, bot)) return undefined;
  const common = {
    sender: senderOf(message.author),
    message: message.id,
    sentAt: edited ? Date.parse(`${message.edited_timestamp}`) : timeOf(message.id),
    edited: edited || undefined,
  };
  const isWithheld = role && !message.content;
  if (isWithheld) return edited ? undefined : { ...common, text: '', unsupported: ROLE_MENTION };

  const forward = forwardIn(message);
  const body = forward ?? message;
  const { referenced_message: repliedTo } = message;
  const earlier = repliedTo ? (forwardIn(repliedTo) ?? repliedTo) : undefined;
  const text = forward ? allTextOf(forward) : withoutMention(message.content, bot, role);
  const kind = body.sticker_items?.length ? 'sticker' : message.poll && 'poll';
  return {
    ...common,
    text,
    attachments: filesOf(body),
    quote: quoteOf(message, earlier, bot),
    quotedAttachments: earlier && filesOf(earlier),
    forwardedFrom: forward && FORWARD_ORIGIN,
    unsupported: text || body.attachments.length ? undefined : kind,
  };
}
