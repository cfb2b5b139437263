// The people's side of the fake Telegram. Each act queues the update that Telegram would send.
import type { MessageEntity } from 'grammy/types';
import { now } from '../../until.ts';
import type { Updates } from './updates.ts';
import { type Chat, type Message, unixTime, type World } from './world.ts';

/** The default sender. */
export const OWNER = 1001;
export const ROOM = -1002000000001;
const ANONYMOUS_ADMIN = { id: 1087968824, is_bot: true, first_name: 'Group', username: 'GroupAnonymousBot' };

export interface Sending {
  from?: number;
  /** The sender's private chat unless given. */
  chat?: number;
  thread?: number;
  replyTo?: Message;
  /** The part of `replyTo` that was selected. */
  quote?: string;
  /** The name of whoever first wrote it. */
  forwardedFrom?: string;
  /** In seconds. */
  date?: number;
  /** An admin who writes as the group. */
  anonymous?: boolean;
  /** Merged into the message on the wire. */
  fields?: object;
}
export type SendingFile = Sending & { caption?: string; mimeType?: string };

const entitiesIn = (text: string) =>
  [...text.matchAll(/(?<!\S)(\/\w+(@\w+)?(?![\w/])|@\w{4,})/g)].map(
    ({ 0: word, index }): MessageEntity => ({
      type: word.startsWith('/') ? 'bot_command' : 'mention',
      offset: index,
      length: word.length,
    }),
  );

export function createPeople(world: World, updates: Updates) {
  const { chats, topics, wireChat, wireMessage, wireUser } = world;

  /** Makes a chat known, or changes it, without telling the bot. */
  function setChat(id: number, settings: Partial<Chat> = {}) {
    chats.set(id, { ...chats.get(id), ...settings, id });
    return id;
  }

  // A message in a topic that replies to nothing carries the topic's creation notice as its reply.
  function topicNotice(thread = 0) {
    const topic = topics.get(thread);
    const created = { name: topic?.name, icon_color: 0x6fb9f0 };
    const notice = topic && world.messages.get(topic.id);
    if (notice) return wireMessage(notice);
    return (
      topic && {
        message_id: thread,
        date: unixTime(),
        from: world.bot,
        chat: wireChat(topic.chat),
        forum_topic_created: created,
      }
    );
  }

  function openTopic(created: { name: string; is_name_implicit?: true }, { from = OWNER, chat = from }: Sending = {}) {
    const fields = { forum_topic_created: { ...created, icon_color: 0x6fb9f0 } };
    const notice = world.store({ from, chat: setChat(chat), text: '', fields });
    notice.thread = notice.id;
    topics.set(notice.id, { id: notice.id, chat, name: created.name, byBot: false });
    updates.push('message', wireMessage(notice));
    return notice.id;
  }

  const appMakesTopic = (text: string, sending?: Sending) =>
    openTopic({ name: [...text].slice(0, 16).join('') || 'New Chat', is_name_implicit: true }, sending);

  /** The thread for a typed message: the open topic, or from the main view a new one, if users may make topics. */
  function threadFor(text: string, sending: Sending) {
    const { from = OWNER, chat = from, thread } = sending;
    if (thread || !world.appTopics || chat < 0) return thread;
    return appMakesTopic(text, sending);
  }

  function say(text: string, sending: Sending = {}, media?: object): Message {
    const { from = OWNER, chat = from, replyTo, quote, forwardedFrom, date = unixTime(), anonymous } = sending;
    const draftFades = world.drafts.get(`${chat}/${sending.thread}`) ?? 0;
    if (draftFades > now()) throw new Error('The phone cannot send while a draft shows.');
    const thread = threadFor(text, sending);
    const fields = {
      reply_to_message: replyTo ? wireMessage(replyTo) : topicNotice(thread),
      // In a group, a plain chain of replies has a thread id too.
      ...(replyTo && !thread && chat < 0 && { message_thread_id: replyTo.id }),
      ...(quote && { quote: { text: quote, position: replyTo?.text.indexOf(quote) ?? 0, is_manual: true } }),
      ...(forwardedFrom && { forward_origin: { type: 'hidden_user', sender_user_name: forwardedFrom, date } }),
      ...(anonymous && { from: ANONYMOUS_ADMIN, sender_chat: wireChat(chat) }),
      ...media,
      ...sending.fields,
    };
    const message = world.store({ from, chat: setChat(chat), thread, date, text, entities: entitiesIn(text), fields });
    updates.push('message', wireMessage(message));
    return message;
  }

  const keep = (bytes: Buffer | string, filename = '') => world.keepFile({ filename, bytes: Buffer.from(bytes) });

  function photo(bytes: Buffer | string, sending: SendingFile = {}) {
    const sizes = [
      { ...keep('thumbnail'), width: 90, height: 60 },
      { ...keep(bytes), width: 1280, height: 853 },
    ];
    return say(sending.caption ?? '', sending, { photo: sizes });
  }

  function changeMembership(chat: number, from: number, before: string, status: string) {
    const member = { user: world.bot };
    updates.push('my_chat_member', {
      chat: wireChat(chat),
      from: wireUser(from),
      date: unixTime(),
      old_chat_member: { ...member, status: before },
      new_chat_member: { ...member, status },
    });
  }

  return {
    setChat,
    say: (text: string, sending?: Sending) => say(text, sending),
    edit(message: Message, text: string) {
      Object.assign(message, { text, entities: entitiesIn(text) });
      updates.push('edited_message', { ...wireMessage(message), edit_date: unixTime() });
    },
    redeliver: (message: Message) => updates.push('message', wireMessage(message)),
    photo,
    /** One update for each photo, with the caption on the first. */
    album(photos: (Buffer | string)[], { caption, ...sending }: SendingFile = {}) {
      const fields = { media_group_id: `${world.nextId()}`, ...sending.fields };
      const common = { ...sending, fields, thread: threadFor(caption ?? '', sending) };
      return photos.map((bytes, index) => photo(bytes, { ...common, caption: index ? undefined : caption }));
    },
    /** A forward with a comment is two messages, the comment first. */
    forward(text: string, { comment, forwardedFrom = 'Budi', ...sending }: Sending & { comment?: string } = {}) {
      const common = { ...sending, thread: threadFor(comment ?? text, sending) };
      if (comment) say(comment, common);
      return say(text, { ...common, forwardedFrom });
    },
    /** Some reactions reach the bot as an edit that changes nothing, of its own messages too. */
    react: (message: Message) => updates.push('edited_message', { ...wireMessage(message), edit_date: unixTime() }),
    document: (name: string, bytes: Buffer | string, sending: SendingFile = {}) =>
      say(sending.caption ?? '', sending, {
        document: { ...keep(bytes, name), file_name: name, mime_type: sending.mimeType },
      }),
    voice: (bytes: Buffer | string, sending: SendingFile = {}) =>
      say(sending.caption ?? '', sending, { voice: { ...keep(bytes), duration: 2, mime_type: 'audio/ogg' } }),
    sticker(sending?: Sending) {
      const shape = { type: 'regular', width: 512, height: 512, is_animated: false, is_video: false, emoji: '👍' };
      return say('', sending, { sticker: { ...keep('sticker'), ...shape } });
    },
    channelPost(text: string, id = -1003000000001) {
      const chat = { id, type: 'channel', title: 'News' };
      updates.push('channel_post', { message_id: world.nextId(), date: unixTime(), chat, sender_chat: chat, text });
    },
    /** Taps a button that carries `data`, whether or not the message has one. Returns the time of sending. */
    tap(message: Message, data: string, from = OWNER) {
      const id = `${world.nextId()}`;
      world.openTaps.add(id);
      return updates.push('callback_query', {
        id,
        from: wireUser(from),
        message: wireMessage(message),
        chat_instance: '1',
        data,
      });
    },
    /** A topic that a person makes. Returns its thread id. */
    createTopic: (name: string, sending?: Sending) => openTopic({ name }, sending),
    /** Sends only the topic notice that precedes a message typed in the main view. Returns the thread id. */
    appMakesTopic,
    /** Telegram sends the bot no update for this. */
    deleteTopic: world.deleteTopic,
    addToGroup(chat: number, settings: Partial<Chat> = {}, from = OWNER) {
      setChat(chat, { blocked: false, ...settings });
      changeMembership(chat, from, 'left', settings.admin ? 'administrator' : 'member');
    },
    /** Blocks the bot, or removes it from a group. */
    block(chat = OWNER) {
      changeMembership(setChat(chat, { blocked: true }), chat > 0 ? chat : OWNER, 'member', 'kicked');
    },
    unblock(chat = OWNER) {
      changeMembership(setChat(chat, { blocked: false }), chat > 0 ? chat : OWNER, 'kicked', 'member');
    },
  };
}
