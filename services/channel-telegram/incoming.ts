// Turns an update into a fact for the gateway, unless the update is to be ignored.
import type { CallbackQuery, Chat, Message, Update, User, UserFromGetMe } from 'grammy/types';
import type { ChannelRequest } from '../../shared/wire/channel.ts';
import type { Of } from '../../shared/wire/values.ts';
import { attachmentsOf, forwardedFromName, markdownOf, nameOf, unsupportedKindOf } from './content.ts';
import { readEntities } from './read-entities.ts';

/** Telegram's apps split a long paste into messages. Every piece but the last is at least this long. */
const MIN_PASTE_PIECE_CHARS = 2048;
/** When a user forwards messages with a comment, their timestamps differ by at most this much. */
const MAX_FORWARD_GAP_MS = 2000;
const LEADING_COMMAND = /^(\/\w+)(?:@(\w+))?(?=\s|$)/;

/** A fact made from one Telegram update, ready to send to the gateway. */
export interface IncomingFact {
  /** The fact's id. It stays the same when Telegram repeats the update, so the gateway can drop duplicates. */
  id: string;
  fact: ChannelRequest;
}

const chatOf = (chat: Chat) => ({ id: String(chat.id), room: chat.type !== 'private' });
const senderOf = (user: User) => ({ id: String(user.id), name: nameOf(user) });

export const chatMovedFact = (from: number | string, to: number): IncomingFact => ({
  id: `${from}/moved`,
  fact: { type: 'chat.moved', from: String(from), to: String(to) },
});

/**
 * Returns the message that this one replies to. Ignores the "topic created" notice, because Telegram marks ordinary
 * messages in a topic as replies to that notice.
 */
const repliedToMessage = ({ reply_to_message: repliedTo }: Message) =>
  repliedTo?.forum_topic_created ? undefined : repliedTo;

function quoteOf(message: Message) {
  if (message.quote) return readEntities(message.quote.text, message.quote.entities).text;
  const repliedTo = repliedToMessage(message);
  if (!repliedTo) return undefined;
  const fileNames = attachmentsOf(repliedTo).map(({ name }) => `[${name}]`);
  return markdownOf(repliedTo).text || fileNames.join(' ') || undefined;
}

function messageToFact(
  message: Message,
  botUser: UserFromGetMe,
  topicsEnabled: boolean,
  isEdit: boolean,
): ChannelRequest | undefined {
  const { chat, from, forward_origin: forwardOrigin } = message;
  const botUsername = botUser.username.toLowerCase();
  // Do not strip the bot's mention from a forwarded message: its author was not addressing this bot.
  const { text, mentioned: isBotMentioned } = markdownOf(message, forwardOrigin ? undefined : botUsername);
  const [typedCommand, command, addressedUsername = botUsername] = (!forwardOrigin && LEADING_COMMAND.exec(text)) || [];
  if (addressedUsername.toLowerCase() !== botUsername) return;
  const attachments = attachmentsOf(message);
  // `external_reply` holds a quoted message from another chat.
  const quotedAttachments = attachmentsOf(repliedToMessage(message) ?? message.external_reply ?? {});
  const isPartOfLongPaste = (message.text?.length ?? 0) >= MIN_PASTE_PIECE_CHARS;
  const isEmpty = !text && !isBotMentioned && !attachments.length;
  const unsupportedKind = isEmpty && !isEdit ? unsupportedKindOf(message) : undefined;
  if (!from || (isEmpty && !unsupportedKind)) return;
  const isForBot =
    chat.type === 'private' || command || isBotMentioned || repliedToMessage(message)?.from?.id === botUser.id;
  return {
    type: 'message',
    chat: chatOf(chat),
    // A reply outside any topic has a thread id too, so `is_topic_message` is checked. The General topic (id 1) counts
    // as no thread, because Telegram refuses messages that are sent to that id.
    thread:
      message.is_topic_message && message.message_thread_id !== 1 ? message.message_thread_id?.toString() : undefined,
    chatTitle: chat.title,
    threads:
      topicsEnabled &&
      Boolean(chat.type === 'private' ? botUser.has_topics_enabled || message.is_topic_message : chat.is_forum),
    sender: senderOf(from),
    message: String(message.message_id),
    sentAt: (message.edit_date ?? message.date) * 1000,
    text: typedCommand ? command + text.slice(typedCommand.length) : text,
    attachments: attachments.length ? attachments : undefined,
    quote: quoteOf(message),
    quotedAttachments: quotedAttachments.length ? quotedAttachments : undefined,
    forwardedFrom: forwardOrigin && forwardedFromName(forwardOrigin),
    edited: isEdit || undefined,
    more: (!isEdit && Boolean(message.media_group_id || isPartOfLongPaste)) || undefined,
    unsupported: unsupportedKind,
    overheard: !isForBot || undefined,
  };
}

/**
 * The id of the tapped message, or undefined if that message has no button with the tap's data. A modified Telegram app
 * can send any data for any message.
 */
function verifiedTappedMessageId({ message, data }: CallbackQuery) {
  const buttons = message?.reply_markup?.inline_keyboard.flat() ?? [];
  const hasButton = buttons.some((button) => 'callback_data' in button && button.callback_data === data);
  return hasButton ? String(message?.message_id) : undefined;
}

export function updateToFact(update: Update, botUser: UserFromGetMe, topicsEnabled: boolean): IncomingFact | undefined {
  const { callback_query: tap } = update;
  if (tap?.message && tap.data) {
    const tapFields = { chat: chatOf(tap.message.chat), sender: senderOf(tap.from), data: tap.data.slice(0, 256) };
    return { id: `tap/${tap.id}`, fact: { type: 'tap', ...tapFields, message: verifiedTappedMessageId(tap) } };
  }
  const message = update.message ?? update.edited_message;
  if (!message) return;
  if (message.migrate_to_chat_id) return chatMovedFact(message.chat.id, message.migrate_to_chat_id);
  // Ignore the bot's own messages. Telegram can report a user's reaction to one as an edit of that message.
  if (message.from?.id === botUser.id) return;
  const isEdit = !update.message;
  const fact = messageToFact(message, botUser, topicsEnabled, isEdit);
  // Refuse messages from bots, channels and anonymous admins. Telegram hides their real author, so the allowlist cannot
  // be checked.
  if (message.sender_chat || message.from?.is_bot) {
    if (fact?.type !== 'message' || fact.overheard) return;
    const detail = `A bot, a channel or an anonymous admin wrote in chat ${message.chat.id} and was not served.`;
    // Put the hour in the fact's id. The gateway drops repeated ids, so a flood of anonymous messages adds only one
    // audit row an hour.
    const hoursSinceEpoch = Math.floor(message.date / 3600);
    return {
      id: `${message.chat.id}/anonymous/${hoursSinceEpoch}`,
      fact: { type: 'report', event: 'anonymous_refused', detail },
    };
  }
  return fact && { id: `${message.chat.id}/${message.message_id}${isEdit ? `/${update.update_id}` : ''}`, fact };
}

/**
 * Sets `more` ("more is coming") on each message that is directly followed by a forwarded message. The gateway then
 * joins a user's comment and the forwarded messages into one task.
 */
export function markMessagesBeforeForwards(batch: (IncomingFact | undefined)[]) {
  const latestMessageBySender = new Map<string, Of<ChannelRequest, 'message'>>();
  for (const incoming of batch) {
    if (incoming?.fact.type !== 'message' || incoming.fact.edited) continue;
    const { chat, sender, forwardedFrom, sentAt } = incoming.fact;
    const previousMessage = latestMessageBySender.get(`${chat.id}/${sender.id}`);
    // Compare the timestamps too: after downtime, one batch holds unrelated messages that were sent hours apart.
    if (previousMessage && forwardedFrom !== undefined && sentAt - previousMessage.sentAt <= MAX_FORWARD_GAP_MS)
      previousMessage.more = true;
    latestMessageBySender.set(`${chat.id}/${sender.id}`, incoming.fact);
  }
}
