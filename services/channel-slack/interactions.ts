// Passes taps and slash commands to the gateway.

import { messageOf } from '../../shared/base/errors.ts';
import type { Say } from '../../shared/channel-kit/channel.ts';
import type { TryRead } from '../../shared/channel-kit/retrier.ts';
import { chatWith } from '../../shared/wire/channel.ts';
import { SLASH_COMMAND } from './app.ts';
import type { Bot } from './bot.ts';
import { plainBlocksOf } from './format.ts';
import { isCommandName, textOf, withSlash } from './incoming.ts';

/** A slash command leaves no message, so it gets a made-up id with this prefix. No thread can hang from such an id. */
export const SLASH_MESSAGE_ID_PREFIX = 'slash/';

/** The part of a `block_actions` payload that is used. Slack's libraries publish no type for it. */
export interface Tap {
  type: string;
  user: { id: string; username?: string };
  channel?: { id: string };
  message?: { ts: string; thread_ts?: string };
  actions?: { value?: string; action_ts: string }[];
}

export interface SlashCommand {
  command: string;
  text: string;
  user_id: string;
  channel_id: string;
  trigger_id: string;
}

const chatOf = (channel: string, user: string) =>
  channel.startsWith('D') ? chatWith(user) : { id: channel, room: true };

export async function onTap({ api, directory, log }: Bot, say: Say, { type, user, channel, message, actions }: Tap) {
  const [action] = actions ?? [];
  if (type !== 'block_actions' || !channel || !message || !action?.value) return;
  const sender = { id: user.id, name: directory.knownName(user.id) ?? user.username ?? user.id };
  const { text } = await say(
    { type: 'tap', chat: chatOf(channel.id, user.id), sender, data: action.value.slice(0, 256), message: message.ts },
    `tap/${channel.id}/${user.id}/${action.action_ts}`,
  );
  // Slack has no toast. The nearest thing is a message that only the person who tapped can see.
  if (text)
    api.chat
      .postEphemeral({ channel: channel.id, user: user.id, thread_ts: message.thread_ts, blocks: plainBlocksOf(text) })
      .catch((error) => log.warn('tap not answered', { error: messageOf(error) }));
}

/** `/caraka stop` is `/stop`, and `/caraka` alone is `/help`. Anything else is a task. */
async function gatewayTextOf(bot: Bot, typed: string) {
  const text = withSlash(await textOf(bot, typed));
  if (!text) return '/help';
  return (await isCommandName(bot, text.split(/\s/, 1)[0])) ? `/${text}` : text;
}

/** Resolves to a text to show the sender, if the command cannot be used where it was given. */
export async function onSlashCommand(bot: Bot, say: Say, tryRead: TryRead, command: SlashCommand) {
  const { api, directory, stateFile, settings, texts } = bot;
  const { user_id: user, channel_id: channel, trigger_id: triggerId } = command;
  if (command.command !== SLASH_COMMAND) return;
  // Slack offers the command everywhere. From any direct chat it goes to the sender's chat with the bot.
  const chat = chatOf(channel, user);
  if (chat.room && !stateFile.state.conversations[channel]) {
    const info = await tryRead(() => api.conversations.info({ channel }));
    if (!info?.channel?.is_member) return texts.inviteFirst(bot.handle);
  }
  if (chat.room && bot.servedIds().includes(user)) {
    stateFile.keep(channel);
    bot.threadRequesters.set(channel, user);
  }
  const id = SLASH_MESSAGE_ID_PREFIX + triggerId;
  await say(
    {
      type: 'message',
      chat,
      chatTitle: chat.room ? await directory.roomTitle(channel) : undefined,
      threads: settings.threads,
      sender: { id: user, name: await directory.personName(user) },
      message: id,
      sentAt: Date.now(),
      text: await gatewayTextOf(bot, command.text),
    },
    id,
  );
}
