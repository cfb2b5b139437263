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

/** Stands in for the author of a forwarded message, whom Discord does not name. */
const FORWARD_ORIGIN = 'another Discord chat';

export const senderOf = ({ id, global_name, username }: APIUser) => ({ id, name: global_name ?? username });

export const attachmentOf = ({ url, filename, content_type }: APIAttachment, voice = false): Attachment => ({
  ref: url,
  name: filename,
  mime: content_type?.split(';')[0] ?? 'application/octet-stream',
  voice: voice || undefined,
});

type MessageBody = Pick<APIMessage, 'content' | 'attachments' | 'flags' | 'sticker_items'> &
  Partial<Pick<APIMessage, 'embeds' | 'components'>>;

const forwardedBodyOf = (message: APIMessage): MessageBody | undefined => message.message_snapshots?.[0]?.message;

function withoutMention(text: string, botId: string, botRoleId = botId) {
  const mention = `<@(?:!?${botId}|&${botRoleId})>`;
  return text.replace(new RegExp(`^\\s*${mention}[,:]?\\s*| ?${mention}`, 'g'), '');
}

function filesOf({ attachments, flags = 0 }: MessageBody) {
  const voice = Boolean(flags & MessageFlags.IsVoiceMessage);
  return attachments.length ? attachments.map((attachment) => attachmentOf(attachment, voice)) : undefined;
}

/** Everything that can be read in a message that is quoted or forwarded. */
const allTextOf = (body: MessageBody) =>
  paragraphs(
    body.content,
    componentText(body.components),
    ...(body.embeds ?? []).map((embed) => embedText(embed, body)),
  );

/** The quoted message's text, plus this message's embeds. A person cannot type an embed, so it counts as quoted. */
function quoteOf(message: APIMessage, quotedBody: MessageBody | undefined, botId: string) {
  const embeds = message.embeds
    .filter((embed) => !isLinkPreview(embed, message))
    .map((embed) => embedText(embed, message));
  return paragraphs(quotedBody && withoutMention(allTextOf(quotedBody), botId), ...embeds) || undefined;
}

const mentionsBot = ({ guild_id, mentions }: Message, botId: string) =>
  !guild_id || mentions.some(({ id }) => id === botId);

/** In a guild, only messages with a mention count. Discord hides the content of the others from the bot. */
export function mayBeForBot(message: Message, botId: string) {
  const { author, webhook_id, type, mention_roles } = message;
  if (author.bot || webhook_id || (type !== MessageType.Default && type !== MessageType.Reply)) return false;
  return mentionsBot(message, botId) || mention_roles.length > 0;
}

/**
 * Reads a message, or returns undefined if it is not for the bot. Pass `botRoleId` if the message mentions that role.
 */
export function readMessage(
  { id: botId }: Bot,
  message: Message,
  botRoleId?: string,
  isEdit = false,
): MessageFields | undefined {
  if (!botRoleId && !mentionsBot(message, botId)) return undefined;
  const sharedFields = {
    sender: senderOf(message.author),
    message: message.id,
    sentAt: isEdit ? Date.parse(`${message.edited_timestamp}`) : timeOf(message.id),
    edited: isEdit || undefined,
  };
  const isContentWithheld = botRoleId && !message.content;
  if (isContentWithheld) return isEdit ? undefined : { ...sharedFields, text: '', unsupported: ROLE_MENTION };

  const forward = forwardedBodyOf(message);
  const body = forward ?? message;
  const { referenced_message: repliedTo } = message;
  const quotedBody = repliedTo ? (forwardedBodyOf(repliedTo) ?? repliedTo) : undefined;
  const text = forward ? allTextOf(forward) : withoutMention(message.content, botId, botRoleId);
  const unsupportedKind = body.sticker_items?.length ? 'sticker' : message.poll && 'poll';
  return {
    ...sharedFields,
    text,
    attachments: filesOf(body),
    quote: quoteOf(message, quotedBody, botId),
    quotedAttachments: quotedBody && filesOf(quotedBody),
    forwardedFrom: forward && FORWARD_ORIGIN,
    unsupported: text || body.attachments.length ? undefined : unsupportedKind,
  };
}
