// The people's side of the fake Slack. Each act does what Slack's apps do, and sends the event that Slack would.
import { SLASH_COMMAND } from '../../../../services/channel-slack/app.ts';
import { now } from '../../until.ts';
import { readMessage } from './blocks.ts';
import type { Socket } from './socket.ts';
import { APP, BOT, type Conversation, type File, type Message, nameOf, OWNER, TEAM, type World } from './world.ts';

export interface Sending {
  from?: string;
  /** The sender's direct chat with the bot, unless given. */
  channel?: string;
  /** The `ts` of the thread's first message. */
  thread?: string;
  files?: Omit<File, 'id'>[];
  /** Merged into the message on the wire. */
  fields?: object;
}

const escaped = (text: string) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
const LINKABLE =
  /(https?:\/\/[^\s&]+(?:&amp;[^\s&]+)*)|(\w+@\w+\.com)|\b(\w+\.(?:com|md|sh|py))\b|@(Caraka|U\w{10})\b/g;

/** What the apps make of typed text. `@Caraka` and `@` with a user's id are mentions, and even README.md is a link. */
const toMarkup = (typed: string) =>
  escaped(typed.trim()).replace(LINKABLE, (_, url, email, domain, user) => {
    if (user) return `<@${user === 'Caraka' ? BOT : user}>`;
    return url ? `<${url}>` : `<${email ? `mailto:${email}` : `http://${domain}`}|${email ?? domain}>`;
  });

export function createPeople(world: World, socket: Socket) {
  const announce = (message: Message) => socket.announce(message, world.wireMessage(message));

  return {
    /** Sends a message. The apps keep any text that begins with a slash, unless a space comes first. */
    say(text: string, { from = OWNER, channel = world.directChat(from).id, files = [], ...rest }: Sending = {}) {
      if (text.startsWith('/')) throw new Error(`${text.split(' ')[0]} is not a valid command.`);
      const stored = files.map((file) => ({ ...file, id: world.nextId('F') }));
      const message = world.store({ text, markup: toMarkup(text), from, channel, files: stored, ...rest });
      announce(message);
      return message;
    },
    redeliver: announce,
    /** Without new text, this is the event that Slack sends when it adds a link preview. */
    edit(message: Message, text?: string) {
      const previous_message = world.wireMessage(message);
      const ts = world.nextTs();
      if (text) Object.assign(message, { text, markup: toMarkup(text), editedTs: ts });
      const change = { subtype: 'message_changed', message: world.wireMessage(message), previous_message };
      socket.announce(message, { type: 'message', hidden: true, ts, ...change });
    },
    /** Deletes a message and every reply under it, as an admin can. */
    remove(message: Message) {
      for (const each of world.history(message.channel))
        if ([each.ts, each.thread].includes(message.ts)) each.deleted = true;
    },
    /** Taps the button that carries `value`. Returns the time of sending. */
    tap(message: Message, value: string, from = OWNER) {
      const { ts, channel, thread } = message;
      const { label = '', action_id = 'gone', block_id } = message.buttons.find((each) => each.value === value) ?? {};
      const username = nameOf(from).toLowerCase();
      const text = { type: 'plain_text', text: label };
      return socket.deliver('interactive', {
        type: 'block_actions',
        api_app_id: APP,
        team: { id: TEAM },
        user: { id: from, username, name: username, team_id: TEAM },
        trigger_id: world.nextTs(),
        container: { type: 'message', message_ts: ts, channel_id: channel, thread_ts: thread, is_ephemeral: false },
        channel: { id: channel, name: world.conversations.get(channel)?.name ?? 'directmessage' },
        message: { type: 'message', user: BOT, ts, thread_ts: thread, blocks: message.blocks },
        actions: [{ type: 'button', action_id, block_id, text, value, action_ts: world.nextTs() }],
      });
    },
    /** Gives the app's slash command, which works in any conversation but not in a thread. Returns the time of sending. */
    slash(text: string, { from = OWNER, channel = world.directChat(from).id, thread }: Sending = {}) {
      if (thread) throw new Error(`${SLASH_COMMAND} is not supported in threads. Sorry!`);
      if (!world.scopes.has('commands')) throw new Error(`${SLASH_COMMAND} is not a valid command.`);
      const payload = {
        command: SLASH_COMMAND,
        text: escaped(text),
        api_app_id: APP,
        team_id: TEAM,
        user_id: from,
        user_name: nameOf(from).toLowerCase(),
        channel_id: channel,
        channel_name: world.conversations.get(channel)?.name ?? 'directmessage',
        trigger_id: world.nextTs(),
      };
      return socket.deliver('slash_commands', payload, (response) => {
        if (response.text) world.shown.push({ ...readMessage(response), t: now(), kind: 'aside', channel, user: from });
      });
    },
    createChannel(settings: Partial<Conversation> = {}) {
      const conversation = { id: world.nextId('C'), name: 'room', hasBot: true, ...settings };
      world.conversations.set(conversation.id, conversation);
      return conversation;
    },
  };
}
