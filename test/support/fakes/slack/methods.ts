// The Web API methods of the fake Slack, each with the arguments that it takes and the scope that it needs.
import { now } from '../../until.ts';
import { readMessage } from './blocks.ts';
import { demand } from './refusal.ts';
import type { Socket } from './socket.ts';
import { BOT, type File, kindOf, type Message, nameOf, TEAM, type World } from './world.ts';

export type Params = Record<string, string>;
/** A `!` marks a required argument. */
type Method = [args: string, run: (params: Params) => object];

/** Slack may return fewer messages than were asked for, so a client must follow the cursor. */
const MAX_PAGE_SIZE = 100;
const MAX_UPDATE_TEXT_CHARS = 4000;
const PAGING = 'cursor oldest latest inclusive limit include_all_metadata';
const CONTENT = 'text blocks parse link_names';

const hasRichText = (blocks: { type?: string }[] = []) => blocks.some(({ type }) => type === 'rich_text');

export function createMethods(world: World, socket: Socket) {
  const uploads = new Map<string, Omit<File, 'bytes'> & { length: number; bytes?: Buffer }>();
  const needs = (scope: string) => demand(world.scopes.has(scope), 'missing_scope', scope);

  function visible(id: string) {
    const conversation = world.conversations.get(id);
    demand(conversation && (conversation.hasBot || kindOf(conversation) === 'channels'), 'channel_not_found');
    return conversation;
  }

  function joined(id: string, scope?: string) {
    const conversation = visible(id);
    needs(scope ?? `${kindOf(conversation)}:history`);
    demand(conversation.hasBot, 'not_in_channel');
    return conversation;
  }

  function writable(id: string, scope = 'chat:write') {
    const conversation = joined(id, scope);
    demand(!conversation.isArchived, 'is_archived');
    demand(!conversation.user || world.app.isMessagesTabOn, 'messages_tab_disabled');
  }

  function contentOf({ text, blocks, parse, link_names }: Params) {
    demand(text || blocks, 'no_text');
    const parsedBlocks = blocks && JSON.parse(blocks);
    const reading = readMessage({ text, blocks: parsedBlocks });
    if (parse === 'full' || link_names === 'true') reading.mentions.push(...(text?.match(/(?<=@)\w+/g) ?? []));
    return { ...reading, markup: text ?? '', blocks: parsedBlocks };
  }

  function publish(fields: Pick<Message, 'channel'> & Partial<Message>) {
    // A reply to a message that is gone is not refused. It lands outside any thread.
    const parent = fields.thread ? world.find(fields.channel, fields.thread) : undefined;
    demand(!parent?.thread, 'cannot_reply_to_message');
    const message = world.store({ ...fields, thread: parent?.ts, from: BOT });
    world.show('send', message);
    socket.announce(message, world.wireMessage(message));
    return message;
  }

  function ownMessage({ channel, ts }: Params, code: string) {
    writable(channel);
    const message = world.find(channel, ts);
    demand(message, 'message_not_found');
    demand(message.from === BOT, code);
    return message;
  }

  function page(messages: Message[], { oldest = '0', latest, cursor = '0', limit = '100' }: Params) {
    demand(/^\d+(\.\d{1,6})?$/.test(oldest), 'invalid_ts_oldest');
    demand(/^\d+$/.test(cursor), 'invalid_cursor');
    demand(Number(limit) >= 1 && Number(limit) <= 999, 'invalid_arguments', 'limit');
    const inRange = messages.filter(({ ts }) => Number(ts) > Number(oldest) && !(Number(ts) >= Number(latest)));
    const end = Number(cursor) + Math.min(Number(limit), MAX_PAGE_SIZE);
    const has_more = end < inRange.length;
    return {
      messages: inRange.slice(Number(cursor), end).map(world.wireMessage),
      has_more,
      ...(has_more && { response_metadata: { next_cursor: `${end}` } }),
    };
  }

  const methods: Record<string, Method> = {
    'apps.connections.open': [
      '',
      () => ({
        url: socket.issueUrl(),
        ...(!world.app.isSocketModeOn && { response_metadata: { messages: ['[WARN] Socket Mode is not turned on.'] } }),
      }),
    ],
    'auth.test': [
      '',
      () => ({
        url: 'https://shop.slack.com/',
        team: 'Shop',
        team_id: TEAM,
        user: 'caraka',
        user_id: BOT,
        bot_id: 'B0CARAKA001',
      }),
    ],
    'users.info': [
      '!user',
      ({ user: id }) => {
        needs('users:read');
        demand(/^[UW]/.test(id), 'user_not_found');
        const real_name = nameOf(id);
        const profile = { real_name, display_name: '', ...(id === BOT && { api_app_id: world.app.botAppId }) };
        return { user: { id, team_id: TEAM, name: real_name.toLowerCase(), real_name, is_bot: id === BOT, profile } };
      },
    ],
    'conversations.open': [
      '!users',
      ({ users }) => {
        needs('im:write');
        demand(/^[UW]\w+$/.test(users), 'user_not_found');
        return { channel: { id: world.directChat(users).id } };
      },
    ],
    'conversations.info': [
      '!channel',
      ({ channel }) => {
        const conversation = visible(channel);
        const { id, name, hasBot, isPrivate = false, isArchived = false } = conversation;
        needs(`${kindOf(conversation)}:read`);
        return { channel: { id, name, is_member: hasBot, is_private: isPrivate, is_archived: isArchived } };
      },
    ],
    'conversations.history': [
      `!channel ${PAGING}`,
      (params) => {
        const outsideThreads = world.history(joined(params.channel).id).filter(({ thread }) => !thread);
        return page(outsideThreads.reverse(), params);
      },
    ],
    'conversations.replies': [
      `!channel !ts ${PAGING}`,
      (params) => {
        const parent = world.find(joined(params.channel).id, params.ts);
        demand(parent, 'thread_not_found');
        const replies = world.history(params.channel).filter(({ thread }) => thread === parent.ts);
        const result = page(replies, params);
        // Every page begins with the thread's first message, whatever range was asked for.
        return { ...result, messages: [world.wireMessage(parent), ...result.messages] };
      },
    ],
    'chat.postMessage': [
      `!channel thread_ts mrkdwn unfurl_links unfurl_media ${CONTENT}`,
      (params) => {
        const channel = /^[UW]/.test(params.channel) ? world.directChat(params.channel).id : params.channel;
        writable(channel);
        const message = publish({ ...contentOf(params), channel, thread: params.thread_ts });
        const unfurls = params.unfurl_links !== 'false' || params.unfurl_media !== 'false';
        // A link to a message in Slack is previewed whatever the request says.
        for (const { url } of message.links) if (unfurls || /\.slack\.com\//.test(url)) world.unfurled.push(url);
        return { channel, ts: message.ts, message: world.wireMessage(message) };
      },
    ],
    'chat.update': [
      `!channel !ts ${CONTENT}`,
      (params) => {
        const message = ownMessage(params, 'cant_update_message');
        demand((params.text ?? '').length <= MAX_UPDATE_TEXT_CHARS, 'msg_too_long');
        const content = contentOf(params);
        demand(!hasRichText(message.blocks) || hasRichText(content.blocks), 'block_mismatch');
        const previous_message = world.wireMessage(message);
        Object.assign(message, content, { t: now(), editedTs: world.nextTs() });
        // This method has no way to turn previews off.
        world.unfurled.push(...message.links.map(({ url }) => url));
        world.show('edit', message);
        const change = { subtype: 'message_changed', message: world.wireMessage(message), previous_message };
        socket.announce(message, { type: 'message', hidden: true, ts: message.editedTs, ...change });
        return { channel: message.channel, ts: message.ts, text: message.markup };
      },
    ],
    'chat.delete': [
      '!channel !ts',
      (params) => {
        const message = ownMessage(params, 'cant_delete_message');
        message.deleted = true;
        world.show('delete', message);
        const deletion = { subtype: 'message_deleted', deleted_ts: message.ts };
        socket.announce(message, { type: 'message', hidden: true, ts: world.nextTs(), ...deletion });
        return { channel: message.channel, ts: message.ts };
      },
    ],
    'chat.postEphemeral': [
      `!channel !user thread_ts ${CONTENT}`,
      (params) => {
        const { channel, user, thread_ts: thread } = params;
        writable(channel);
        world.shown.push({ ...contentOf(params), t: now(), kind: 'aside', channel, thread, user });
        return { message_ts: world.nextTs() };
      },
    ],
    'files.getUploadURLExternal': [
      '!filename !length',
      ({ filename: name, length }) => {
        needs('files:write');
        demand(Number(length) >= 1, 'invalid_arguments', 'length');
        const id = world.nextId('F');
        uploads.set(id, { id, name, length: Number(length) });
        return { file_id: id, upload_url: `${world.links.http}/upload/v1/${id}` };
      },
    ],
    'files.completeUploadExternal': [
      '!files !channel_id thread_ts',
      ({ files, channel_id: channel, thread_ts: thread }) => {
        writable(channel, 'files:write');
        const shared = JSON.parse(files).map(({ id }) => {
          const upload = uploads.get(id);
          demand(upload?.bytes && uploads.delete(id), 'file_not_found');
          return upload;
        });
        publish({ channel, thread, files: shared });
        return { files: shared.map(({ id, name }) => ({ id, title: name })) };
      },
    ],
  };

  return {
    call(name: string, params: Params) {
      demand(Object.hasOwn(methods, name), 'unknown_method');
      const [args, run] = methods[name];
      const names = args.split(' ').filter(Boolean);
      for (const each of names) demand(each[0] !== '!' || params[each.slice(1)], 'invalid_arguments', each);
      for (const key of Object.keys(params))
        demand(names.includes(key) || names.includes(`!${key}`), 'invalid_arguments', key);
      return run(params);
    },
    receiveUpload(id: string, bytes: Buffer) {
      const upload = uploads.get(id);
      if (upload?.length === bytes.length) upload.bytes = bytes;
      return Boolean(upload?.bytes);
    },
  };
}
