// What the fake Telegram holds: chats, topics, messages and files, and a record of all that was shown.
import type { MessageEntity } from 'grammy/types';
import { now } from '../../until.ts';
import type { Button } from './content.ts';
import type { Upload } from './params.ts';

export interface Chat {
  id: number;
  title?: string;
  /** Applies only to a supergroup. */
  forum?: boolean;
  admin?: boolean;
  /** Counts only for an admin, who has the right unless this is false. */
  canManageTopics?: boolean;
  /** Statuses by user id; anyone else is a plain member. */
  members?: Record<number, 'creator' | 'administrator' | 'left'>;
  /** The user blocked the bot, or the group removed it. */
  blocked?: boolean;
}

export interface Topic {
  id: number;
  chat: number;
  name: string;
  byBot: boolean;
  closed?: boolean;
}

export interface Message {
  id: number;
  chat: number;
  thread?: number;
  from: number;
  /** In seconds, as on the wire. */
  date: number;
  /** When it was sent or last edited, on the clock of `now()`. */
  t: number;
  /** The text or caption, without formatting. */
  text: string;
  entities: MessageEntity[];
  /** The `rich_message` as it was sent. */
  rich?: unknown;
  rows: Button[][];
  buttons: Button[];
  file?: Upload & { kind: 'photo' | 'document' };
  replyTo?: number;
  silent?: boolean;
  deleted?: boolean;
  /** Further fields on the wire, such as media. */
  fields?: object;
}

export interface Shown {
  t: number;
  kind: 'send' | 'edit' | 'draft' | 'topic' | 'toast';
  chat?: number;
  thread?: number;
  text: string;
  buttons?: Button[];
  message?: Message;
}

export const unixTime = () => Math.floor(Date.now() / 1000);

export function createWorld(
  botId: number,
  settings: { privateTopics: boolean; appTopics: boolean; showsRich: boolean; managesBots: boolean },
) {
  const bot = { id: botId, is_bot: true, first_name: 'Caraka', username: 'caraka_test_bot' };
  const chats = new Map<number, Chat>();
  const topics = new Map<number, Topic>();
  const messages = new Map<number, Message>();
  const files = new Map<string, Upload>();
  const shown: Shown[] = [];
  let lastId = 1;
  const nextId = () => ++lastId;

  const wireUser = (id: number) =>
    id === bot.id ? bot : { id, is_bot: false, first_name: `User${id}`, language_code: 'en' };

  function wireChat(id: number) {
    if (id > 0) return { id, type: 'private', first_name: `User${id}` };
    return { id, type: 'supergroup', title: chats.get(id)?.title ?? 'Room', is_forum: chats.get(id)?.forum };
  }

  function wireMessage({ id, date, from, chat, thread, text, entities, rich, rows, fields = {} }: Message) {
    const marks = entities.length ? entities : undefined;
    const hasMedia = ['photo', 'document', 'voice'].some((kind) => kind in fields);
    const plain = hasMedia ? { caption: text, caption_entities: marks } : { text, entities: marks };
    return {
      message_id: id,
      date,
      from: wireUser(from),
      chat: wireChat(chat),
      ...(thread && { message_thread_id: thread, is_topic_message: true }),
      ...(rich ? { rich_message: rich } : text && plain),
      ...(rows.length && { reply_markup: { inline_keyboard: rows } }),
      ...fields,
    };
  }

  return {
    bot,
    ...settings,
    chats,
    topics,
    messages,
    files,
    shown,
    /** The tokens of the bots that this one manages, by their ids. */
    managedTokens: new Map<number, string>(),
    /** Taps that the bot has not answered. */
    openTaps: new Set<string>(),
    /** When each draft fades, by chat and thread. */
    drafts: new Map<string, number>(),
    nextId,
    wireUser,
    wireChat,
    wireMessage,
    show: (what: Omit<Shown, 't'>) => shown.push({ t: now(), ...what }),
    store(given: Pick<Message, 'chat' | 'from' | 'text'> & Partial<Message>) {
      const message = { id: nextId(), date: unixTime(), t: now(), entities: [], rows: [], buttons: [], ...given };
      messages.set(message.id, message);
      return message;
    },
    keepFile(file: Upload) {
      const id = `file${nextId()}`;
      files.set(id, file);
      return { file_id: id, file_unique_id: `unique-${id}`, file_size: file.bytes.length };
    },
    deleteTopic(id: number) {
      for (const message of messages.values()) if (message.thread === id) message.deleted = true;
      return topics.delete(id);
    },
  };
}
export type World = ReturnType<typeof createWorld>;
