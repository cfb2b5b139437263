// The Bot API methods that the fake knows. Any other is a 404.
import { now } from '../../until.ts';
import { captionOf, keyboardOf, richOf, textOf } from './content.ts';
import type { Params } from './params.ts';
import { characters, need, Refusal } from './refusal.ts';
import type { Updates } from './updates.ts';
import type { Chat, Message, World } from './world.ts';

const MB = 2 ** 20;
const DRAFT_MS = 30_000;
const isTrue = (value: unknown) => String(value) === 'true';
const managesTopics = (chat: Chat) => chat.id > 0 || Boolean(chat.admin && chat.canManageTopics !== false);

export function createMethods(world: World, updates: Updates): Record<string, (params: Params) => unknown> {
  const { bot, topics, messages, files } = world;

  /** The server takes a rich message whether or not the person's app can show it. */
  const asShown = (rich: ReturnType<typeof richOf>) =>
    world.showsRich ? rich : { ...rich, text: 'This message is not supported.' };

  function chatOf({ chat_id }: Params) {
    const chat = world.chats.get(Number(chat_id));
    need(chat, 'chat not found');
    const how = chat.id > 0 ? 'blocked by the user' : 'kicked from the supergroup chat';
    if (chat.blocked) throw new Refusal(403, `Forbidden: bot was ${how}`);
    return chat;
  }

  function placeOf(params: Params) {
    const chat = chatOf(params);
    if (!Number(params.message_thread_id)) return { chat: chat.id };
    const topic = topics.get(Number(params.message_thread_id));
    need(topic?.chat === chat.id, 'message thread not found');
    need(!topic.closed || topic.byBot || managesTopics(chat), 'TOPIC_CLOSED');
    return { chat: chat.id, thread: topic.id };
  }

  function lookUp(params: Params, id: unknown) {
    const message = messages.get(Number(id));
    return chatOf(params).id === message?.chat && !message.deleted ? message : undefined;
  }

  function find(params: Params, verb: string) {
    const message = lookUp(params, params.message_id);
    need(message, `message to ${verb} not found`);
    return message;
  }

  function show(kind: 'send' | 'edit', message: Message) {
    const { chat, thread, text, buttons, file } = message;
    world.show({
      kind,
      chat,
      thread,
      buttons,
      message,
      text: file?.kind === 'document' ? `${text}\n${file.bytes}` : text,
    });
    return world.wireMessage(message);
  }

  function send(params: Params, content: Partial<Message> & { text: string }) {
    const reply = params.reply_parameters;
    const replyTo = reply && lookUp(params, reply.message_id)?.id;
    need(!reply || replyTo || reply.allow_sending_without_reply, 'message to be replied not found');
    const sent = { from: bot.id, replyTo, silent: isTrue(params.disable_notification) };
    const place = placeOf(params);
    world.drafts.delete(`${place.chat}/${place.thread}`);
    return show('send', world.store({ ...sent, ...place, ...content, ...keyboardOf(params) }));
  }

  function edit(params: Params, content: Partial<Message>) {
    const message = find(params, 'edit');
    const next = { ...message, ...content, ...keyboardOf(params), t: now() };
    const look = ({ text, entities, rich, rows }: Message) => JSON.stringify([text, entities, rich, rows]);
    need(message.from === bot.id, "message can't be edited");
    need(
      look(next) !== look(message),
      'message is not modified: specified new message content and reply markup are exactly the same',
    );
    return show('edit', Object.assign(message, next));
  }

  function draft(params: Params, { text }: { text: string }) {
    need(chatOf(params).id > 0, 'TEXTDRAFT_PEER_INVALID');
    need(Number(params.draft_id), 'RANDOM_ID_INVALID');
    const place = placeOf(params);
    world.drafts.set(`${place.chat}/${place.thread}`, now() + DRAFT_MS);
    world.show({ kind: 'draft', ...place, text });
    return true;
  }

  function upload(params: Params, kind: 'photo' | 'document', limit: number) {
    const given = params[kind];
    const file = typeof given === 'string' ? files.get(given) : given;
    need(file, `there is no ${kind} in the request`);
    need(file.bytes.length, 'file must be non-empty');
    if (file.bytes.length > limit) throw new Refusal(413, 'Request Entity Too Large');
    const kept = world.keepFile(file);
    const media = kind === 'photo' ? [{ ...kept, width: 1, height: 1 }] : { ...kept, file_name: file.filename };
    return send(params, { ...captionOf(params), file: { ...file, kind }, fields: { [kind]: media } });
  }

  function forumOf(params: Params) {
    const chat = chatOf(params);
    need(chat.id > 0 ? world.privateTopics : chat.forum, 'the chat is not a forum');
    return chat;
  }

  /** A topic's creator may manage it without the right. */
  function topicOf(params: Params) {
    const chat = forumOf(params);
    const topic = topics.get(Number(params.message_thread_id));
    need(topic?.chat === chat.id, 'TOPIC_ID_INVALID');
    need(topic.byBot || managesTopics(chat), 'not enough rights to manage the topic');
    return topic;
  }

  function showTopic(chat: number, thread: number, name = '') {
    need(name.trim() && characters(name) <= 128, 'TOPIC_TITLE_EMPTY');
    world.show({ kind: 'topic', chat, thread, text: name });
    return name;
  }

  const setClosed = (closed: boolean) => (params: Params) => {
    need(chatOf(params).id < 0, 'the chat is not a supergroup forum');
    const topic = topicOf(params);
    need(Boolean(topic.closed) !== closed, 'TOPIC_NOT_MODIFIED');
    topic.closed = closed;
    return true;
  };

  return {
    getMe: () => ({
      ...bot,
      can_join_groups: true,
      can_read_all_group_messages: false,
      has_topics_enabled: world.privateTopics,
      allows_users_to_create_topics: world.appTopics,
      can_manage_bots: world.managesBots,
    }),
    getManagedBotToken({ user_id }) {
      const token = world.managedTokens.get(Number(user_id));
      need(token, 'bot not found');
      return token;
    },
    getUpdates: updates.poll,
    getWebhookInfo: () => ({
      ...updates.webhook,
      has_custom_certificate: false,
      pending_update_count: updates.pending(),
      ...(updates.allowed().length && { allowed_updates: updates.allowed() }),
    }),
    deleteWebhook(params) {
      if (isTrue(params.drop_pending_updates)) updates.drop();
      updates.webhook.url = '';
      return true;
    },
    getChat: (params) => world.wireChat(chatOf(params).id),
    getChatMember(params) {
      const chat = chatOf(params);
      const user = world.wireUser(Number(params.user_id));
      if (user === bot && chat.admin) return { user, status: 'administrator', can_manage_topics: managesTopics(chat) };
      return { user, status: chat.members?.[user.id] ?? 'member' };
    },
    leaveChat: (params) => Boolean(Object.assign(chatOf(params), { blocked: true })),
    setMyCommands({ commands }) {
      need(commands && commands.length <= 100, 'BOT_COMMANDS_TOO_MUCH');
      for (const { command, description } of commands) {
        need(/^[a-z0-9_]{1,32}$/.test(command), 'BOT_COMMAND_INVALID');
        need(description && characters(description) <= 256, 'BOT_COMMAND_DESCRIPTION_INVALID');
      }
      return true;
    },
    deleteMyCommands: () => true,
    sendMessage: (params) => send(params, textOf(params)),
    sendRichMessage: (params) => send(params, asShown(richOf(params))),
    sendMessageDraft: (params) => draft(params, textOf(params, { draft: true })),
    sendRichMessageDraft: (params) => draft(params, richOf(params, { draft: true })),
    sendDocument: (params) => upload(params, 'document', 50 * MB),
    sendPhoto: (params) => upload(params, 'photo', 10 * MB),
    sendChatAction(params) {
      need(
        /^(typing|choose_sticker|find_location|(upload|record)_\w+)$/.test(`${params.action}`),
        'wrong parameter action in request',
      );
      return Boolean(placeOf(params));
    },
    getFile({ file_id }) {
      const size = files.get(`${file_id}`)?.bytes.length;
      need(size !== undefined, 'invalid file_id');
      need(size <= 20 * MB, 'file is too big');
      return { file_id, file_unique_id: `unique-${file_id}`, file_size: size, file_path: `files/${file_id}` };
    },
    editMessageText(params) {
      need(!find(params, 'edit').file, 'there is no text in the message to edit');
      return edit(params, params.rich_message ? asShown(richOf(params)) : textOf(params));
    },
    editMessageCaption(params) {
      need(find(params, 'edit').file, 'there is no caption in the message to edit');
      return edit(params, captionOf(params));
    },
    editMessageReplyMarkup: (params) => edit(params, {}),
    deleteMessage: (params) => Boolean(Object.assign(find(params, 'delete'), { deleted: true })),
    deleteMessages(params) {
      for (const message of params.message_ids?.map((id) => lookUp(params, id)) ?? [])
        if (message) message.deleted = true;
      return true;
    },
    setMessageReaction: (params) => Boolean(find(params, 'react')),
    answerCallbackQuery({ text = '', callback_query_id }) {
      need(characters(text) <= 200, 'MESSAGE_TOO_LONG');
      need(
        world.openTaps.delete(`${callback_query_id}`),
        'query is too old and response timeout expired or query ID is invalid',
      );
      world.show({ kind: 'toast', text });
      return true;
    },
    createForumTopic(params) {
      const chat = forumOf(params);
      need(managesTopics(chat), 'not enough rights to create a topic');
      const id = world.nextId();
      topics.set(id, { id, chat: chat.id, name: showTopic(chat.id, id, params.name), byBot: true });
      return { message_thread_id: id, name: params.name, icon_color: Number(params.icon_color ?? 0x6fb9f0) };
    },
    editForumTopic(params) {
      const topic = topicOf(params);
      const name = params.name || topic.name;
      need(name !== topic.name || params.icon_custom_emoji_id !== undefined, 'TOPIC_NOT_MODIFIED');
      topic.name = showTopic(topic.chat, topic.id, name);
      return true;
    },
    closeForumTopic: setClosed(true),
    reopenForumTopic: setClosed(false),
    deleteForumTopic: (params) => world.deleteTopic(topicOf(params).id),
  };
}
