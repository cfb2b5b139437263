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
import { creationTimeOf } from './state.ts';

/** The fields of a `message` fact, without those that describe the chat. */
export type MessageFields = Omit<Of<ChannelRequest, 'message'>, 'type' | 'chat' | 'threads'>;

/** Stands in for the author of a forwarded message, whom Discord does not name. */
const UNKNOWN_FORWARD_AUTHOR = 'another Discord chat';

export const senderOf = ({ id, global_name, username }: APIUser) => ({ id, name: global_name ?? username });

export const attachmentOf = ({ url, filename, content_type }: APIAttachment, isVoice = false): Attachment => ({
  ref: url,
  name: filename,
  mime: content_type?.split(';')[0] ?? 'application/octet-stream',
  voice: isVoice || undefined,
});

type MessageBody = Pick<APIMessage, 'content' | 'attachments' | 'flags' | 'sticker_items'> &
  Partial<Pick<APIMessage, 'embeds' | 'components'>>;

const forwardedBodyOf = (message: APIMessage): MessageBody | undefined => message.message_snapshots?.[0]?.message;

function withoutMention(text: string, botId: string, botRoleId = botId) {
  const mentionPattern = `<@(?:!?${botId}|&${botRoleId})>`;
  return text.replace(new RegExp(`^\\s*${mentionPattern}[,:]?\\s*| ?${mentionPattern}`, 'g'), '');
}

function filesOf({ attachments, flags = 0 }: MessageBody) {
  const isVoice = Boolean(flags & MessageFlags.IsVoiceMessage);
  return attachments.length ? attachments.map((attachment) => attachmentOf(attachment, isVoice)) : undefined;
}

/** Returns all the text of a quoted or forwarded message: its content, components and embeds. */
const allTextOf = (body: MessageBody) =>
  paragraphs(
    body.content,
    componentText(body.components),
    ...(body.embeds ?? []).map((embed) => embedText(embed, body)),
  );

/**
 * Returns the text that a message quotes: the message that it replies to, and any embeds of its own. Embeds count as
 * quoted text because a person cannot type them.
 */
function quoteOf(message: APIMessage, quotedBody: MessageBody | undefined, botId: string) {
  const embedTexts = message.embeds
    .filter((embed) => !isLinkPreview(embed, message))
    .map((embed) => embedText(embed, message));
  return paragraphs(quotedBody && withoutMention(allTextOf(quotedBody), botId), ...embedTexts) || undefined;
}

const isDirectOrMentionsBot = ({ guild_id, mentions }: Message, botId: string) =>
  !guild_id || mentions.some(({ id }) => id === botId);

/**
 * Whether a person may have meant this message for the bot. In a guild, the message must mention the bot or a role,
 * because Discord hides the content of other messages from bots.
 */
export function mayBeForBot(message: Message, botId: string) {
  const { author, webhook_id, type, mention_roles } = message;
  if (author.bot || webhook_id || (type !== MessageType.Default && type !== MessageType.Reply)) return false;
  return isDirectOrMentionsBot(message, botId) || mention_roles.length > 0;
}

/**
 * Converts a Discord message to the fields of a `message` fact, or returns undefined if it is not for the bot. Pass
 * `botRoleId` if the message mentions the bot's role.
 */
export function readMessage(
  { id: botId }: Bot,
  message: Message,
  botRoleId?: string,
  isEdit = false,
): MessageFields | undefined {
  if (!botRoleId && !isDirectOrMentionsBot(message, botId)) return undefined;
  const sharedFields = {
    sender: senderOf(message.author),
    message: message.id,
    sentAt: isEdit ? Date.parse(`${message.edited_timestamp}`) : creationTimeOf(message.id),
    edited: isEdit || undefined,
  };
  const isContentWithheld = botRoleId && !message.content;
  if (isContentWithheld) return isEdit ? undefined : { ...sharedFields, text: '', unsupported: ROLE_MENTION };

  const forwardedBody = forwardedBodyOf(message);
  const body = forwardedBody ?? message;
  const { referenced_message: repliedTo } = message;
  const quotedBody = repliedTo ? (forwardedBodyOf(repliedTo) ?? repliedTo) : undefined;
  const text = forwardedBody ? allTextOf(forwardedBody) : withoutMention(message.content, botId, botRoleId);
  const unsupportedKind = body.sticker_items?.length ? 'sticker' : message.poll && 'poll';
  return {
    ...sharedFields,
    text,
    attachments: filesOf(body),
    quote: quoteOf(message, quotedBody, botId),
    quotedAttachments: quotedBody && filesOf(quotedBody),
    forwardedFrom: forwardedBody && UNKNOWN_FORWARD_AUTHOR,
    unsupported: text || body.attachments.length ? undefined : unsupportedKind,
  };
}
