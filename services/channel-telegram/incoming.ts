// Turns an update into a fact for the gateway, unless the update is to be ignored.
import type { CallbackQuery, Chat, Message, Update, User, UserFromGetMe } from 'grammy/types';
import type { ChannelRequest } from '../../shared/wire/channel.ts';
import type { Of } from '../../shared/wire/values.ts';
import { attachmentsOf, markdownOf, nameOf, originOf, unsupportedKindOf } from './content.ts';
import { readEntities } from './read-entities.ts';

/** Telegram's apps split a long paste into messages. Every piece but the last is at least this long. */
const PASTE_PIECE_CHARS = 2048;
/** A comment and the forwards sent with it are dated at most this far apart. Telegram dates in whole seconds. */
const FORWARD_GAP_MS = 2000;
const COMMAND = /^(\/\w+)(?:@(\w+))?(?=\s|$)/;

export interface Incoming {
  /** Unique for this bot, and the same each time that Telegram repeats the update. */
  id: string;
  fact: ChannelRequest;
}

const chatOf = (chat: Chat) => ({ id: String(chat.id), room: chat.type !== 'private' });
const senderOf = (user: User) => ({ id: String(user.id), name: nameOf(user) });

export const chatMoved = (from: number | string, to: number): Incoming => ({
  id: `${from}/moved`,
  fact: { type: 'chat.moved', from: String(from), to: String(to) },
});

/** In a topic, Telegram marks every message as a reply to the topic's opening notice. That is not a real reply. */
const repliedTo = ({ reply_to_message: earlier }: Message) => (earlier?.forum_topic_created ? undefined : earlier);

function quoteOf(message: Message) {
  if (message.quote) return readEntities(message.quote.text, message.quote.entities).text;
  const earlier = repliedTo(message);
  if (!earlier) return undefined;
  const fileNames = attachmentsOf(earlier).map(({ name }) => `[${name}]`);
  return markdownOf(earlier).text || fileNames.join(' ') || undefined;
}

function fromMessage(
  message: Message,
  me: UserFromGetMe,
  topics: boolean,
  edited: boolean,
): ChannelRequest | undefined {
  const { chat, from, forward_origin: origin } = message;
  const bot = me.username.toLowerCase();
  // A forward is passed on unchanged: a command or a mention in it is not addressed to the bot.
  const { text, mentioned } = markdownOf(message, origin ? undefined : bot);
  const [typed, command, addressee = bot] = (!origin && COMMAND.exec(text)) || [];
  if (addressee.toLowerCase() !== bot) return;
  const attachments = attachmentsOf(message);
  // `external_reply` holds a quoted message from another chat.
  const quoted = attachmentsOf(repliedTo(message) ?? message.external_reply ?? {});
  const isPastePiece = (message.text?.length ?? 0) >= PASTE_PIECE_CHARS;
  const empty = !text && !mentioned && !attachments.length;
  const unsupported = empty && !edited ? unsupportedKindOf(message) : undefined;
  if (!from || (empty && !unsupported)) return;
  const addressed = chat.type === 'private' || command || mentioned || repliedTo(message)?.from?.id === me.id;
  return {
    type: 'message',
    chat: chatOf(chat),
    // Replies outside topics have a thread id too. Telegram refuses sends to id 1, the General topic.
    thread:
      message.is_topic_message && message.message_thread_id !== 1 ? message.message_thread_id?.toString() : undefined,
    chatTitle: chat.title,
    threads:
      topics && Boolean(chat.type === 'private' ? me.has_topics_enabled || message.is_topic_message : chat.is_forum),
    sender: senderOf(from),
    message: String(message.message_id),
    sentAt: (message.edit_date ?? message.date) * 1000,
    text: typed ? command + text.slice(typed.length) : text,
    attachments: attachments.length ? attachments : undefined,
    quote: quoteOf(message),
    quotedAttachments: quoted.length ? quoted : undefined,
    forwardedFrom: origin && originOf(origin),
    edited: edited || undefined,
    more: (!edited && Boolean(message.media_group_id || isPastePiece)) || undefined,
    unsupported,
    overheard: !addressed || undefined,
  };
}

/** A modified app can send any data for any message, so the message's id is passed on only if it has that button. */
function messageWithButton({ message, data }: CallbackQuery) {
  const buttons = message?.reply_markup?.inline_keyboard.flat() ?? [];
  const hasIt = buttons.some((button) => 'callback_data' in button && button.callback_data === data);
  return hasIt ? String(message?.message_id) : undefined;
}

export function translate(update: Update, me: UserFromGetMe, topics: boolean): Incoming | undefined {
  const { callback_query: tap } = update;
  if (tap?.message && tap.data) {
    const fact = { chat: chatOf(tap.message.chat), sender: senderOf(tap.from), data: tap.data.slice(0, 256) };
    return { id: `tap/${tap.id}`, fact: { type: 'tap', ...fact, message: messageWithButton(tap) } };
  }
  const message = update.message ?? update.edited_message;
  if (!message) return;
  if (message.migrate_to_chat_id) return chatMoved(message.chat.id, message.migrate_to_chat_id);
  // A reaction to one of the bot's own messages can arrive as an edit of it.
  if (message.from?.id === me.id) return;
  const edited = !update.message;
  const fact = fromMessage(message, me, topics, edited);
  // Anonymous admins and channels share a placeholder sender, so the real author cannot be checked.
  if (message.sender_chat || message.from?.is_bot) {
    if (fact?.type !== 'message' || fact.overheard) return;
    const detail = `A bot, a channel or an anonymous admin wrote in chat ${message.chat.id} and was not served.`;
    // The id stays the same for an hour, so a flood adds only one row to the audit log.
    const hour = Math.floor(message.date / 3600);
    return { id: `${message.chat.id}/anonymous/${hour}`, fact: { type: 'report', event: 'anonymous_refused', detail } };
  }
  return fact && { id: `${message.chat.id}/${message.message_id}${edited ? `/${update.update_id}` : ''}`, fact };
}

/** Sets `more` on each message that is directly followed by a forward, so that the gateway joins them into one task. */
export function linkForwards(batch: (Incoming | undefined)[]) {
  const latest = new Map<string, Of<ChannelRequest, 'message'>>();
  for (const incoming of batch) {
    if (incoming?.fact.type !== 'message' || incoming.fact.edited) continue;
    const { chat, sender, forwardedFrom, sentAt } = incoming.fact;
    const earlier = latest.get(`${chat.id}/${sender.id}`);
    // After downtime, one batch holds messages that were sent hours apart.
    if (earlier && forwardedFrom !== undefined && sentAt - earlier.sentAt <= FORWARD_GAP_MS) earlier.more = true;
    latest.set(`${chat.id}/${sender.id}`, incoming.fact);
  }
}
