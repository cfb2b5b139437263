// Turns each Discord event into a fact for the gateway.

import {
  type APIChatInputApplicationCommandInteraction,
  type APIInteraction,
  GatewayDispatchEvents as Event,
  type GatewayDispatchPayload,
  InteractionType,
  MessageFlags,
} from '@discordjs/core/http-only';
import { messageOf } from '../../shared/base/errors.ts';
import type { Say } from '../../shared/channel-kit/channel.ts';
import type { TryRead } from '../../shared/channel-kit/retrier.ts';
import { shorten } from '../../shared/markdown/write.ts';
import type { Bot } from './bot.ts';
import { type Message, missedMessages } from './catch-up.ts';
import { readCommand } from './commands.ts';
import { escapeMarkdown, NO_PINGS_OR_EMBEDS } from './format.ts';
import { type MessageFields, mayBeForBot, readMessage, senderOf } from './incoming.ts';
import { createRoleFinder } from './roles.ts';
import { creationTimeOf, laterIdOf, snowflakeAt } from './state.ts';

/** Messages from different Discord channels can arrive out of order by up to this long. */
const REORDER_MARGIN_MS = 10_000;
/**
 * The longest text in an ephemeral (private) reply. Escaping can double its length, and Discord allows 2,000
 * characters.
 */
const MAX_EPHEMERAL_CHARS = 900;

/** A reply that only the person who tapped or gave the command can see. */
const ephemeralReply = (text: string) => ({
  ...NO_PINGS_OR_EMBEDS,
  flags: NO_PINGS_OR_EMBEDS.flags | MessageFlags.Ephemeral,
  content: escapeMarkdown(shorten(text, MAX_EPHEMERAL_CHARS)) || '…',
});

/**
 * Creates the handler for Discord's events. The handler resolves once the gateway has confirmed the event. A truthy
 * result means that the state file needs saving.
 */
export function createEventHandler(bot: Bot, say: Say, tryRead: TryRead) {
  const { api, knownChannels, settings, log } = bot;
  const { state } = bot.stateFile;
  const findMentionedBotRole = createRoleFinder(bot, tryRead);
  let queueTail: Promise<unknown> = Promise.resolve();

  /**
   * Runs `work` after all earlier work has finished. Otherwise a message that waits for a channel look-up could reach
   * the gateway after a later message.
   */
  function runInOrder<Result>(work: () => Promise<Result>) {
    const result = queueTail.then(work);
    queueTail = result.catch(() => {});
    return result;
  }

  /**
   * Logs a failed reply to a tap or a slash command. Nothing more is needed, because the gateway still receives the tap
   * or command.
   */
  const logFailedReply = (error: unknown) => log.warn('interaction not answered', { error: messageOf(error) });

  /**
   * Passes a message to the gateway. If the sender is on the allowlist, resolves to the stored record of the Discord
   * channel that the message came from.
   */
  async function passToGateway(messageFields: MessageFields, factId: string, channelId: string, guildId?: string) {
    const chatAndThread = await tryRead(() => knownChannels.locate(channelId, guildId, messageFields.sender.id));
    if (!chatAndThread) return;
    // The gateway refuses strangers. The allowlist is checked here only to keep their channels out of the state file.
    const isAllowed = bot.servedIds().includes(messageFields.sender.id);
    const channelRecord = isAllowed ? knownChannels.store(channelId) : undefined;
    if (isAllowed) knownChannels.lastSenderIdByRoom.set(chatAndThread.chat.id, messageFields.sender.id);
    await say(
      { type: 'message', ...messageFields, ...chatAndThread, threads: chatAndThread.threads && settings.threads },
      factId,
    );
    return channelRecord;
  }

  const isWanted = (message: Message) => mayBeForBot(message, bot.id);
  const readIfWanted = async (message: Message, isEdit = false) =>
    isWanted(message) ? readMessage(bot, message, await findMentionedBotRole(message), isEdit) : undefined;

  async function onMessage(message: Message) {
    const messageFields = await readIfWanted(message);
    const channelRecord = messageFields
      ? await passToGateway(messageFields, message.id, message.channel_id, message.guild_id)
      : undefined;
    if (channelRecord) channelRecord.after = laterIdOf(message.id, channelRecord.after);
    state.floor = laterIdOf(state.floor, snowflakeAt(creationTimeOf(message.id) - REORDER_MARGIN_MS));
    return channelRecord;
  }

  /**
   * Passes an edited message to the gateway. Ignores updates without `edited_timestamp`, which Discord sends when it
   * adds a link preview or a thread.
   */
  async function onEdit(message: Message) {
    if (!message.edited_timestamp) return;
    const messageFields = await readIfWanted(message, true);
    if (!messageFields) return;
    return passToGateway(messageFields, `${message.id}/${messageFields.sentAt}`, message.channel_id, message.guild_id);
  }

  async function onInteraction(interaction: APIInteraction) {
    const { id, token, channel, guild_id: guild } = interaction;
    const user = interaction.member?.user ?? interaction.user;
    if (!user || !channel) return;
    if (guild) knownChannels.remember(channel, guild);
    if (interaction.type === InteractionType.ApplicationCommand) {
      const messageFields = readCommand(interaction as APIChatInputApplicationCommandInteraction, user);
      api.interactions.reply(id, token, ephemeralReply(messageFields.text)).catch(logFailedReply);
      return runInOrder(() => passToGateway(messageFields, id, channel.id, guild));
    }
    if (interaction.type !== InteractionType.MessageComponent) return;
    const acknowledgement = api.interactions.deferMessageUpdate(id, token);
    acknowledgement.catch(logFailedReply);
    const chat = guild
      ? { id: (await knownChannels.find(channel.id)).parent ?? channel.id, room: true }
      : { id: user.id, room: false };
    const { text: replyText } = await say(
      { type: 'tap', chat, sender: senderOf(user), data: interaction.data.custom_id, message: interaction.message.id },
      id,
    );
    if (replyText)
      acknowledgement
        .then(() => api.interactions.followUp(settings.appId, token, ephemeralReply(replyText)))
        .catch(logFailedReply);
    return true;
  }

  async function handleMissedMessages() {
    for (const message of await missedMessages(bot, tryRead, isWanted)) await onMessage(message);
    return true;
  }

  return async ({ t: type, d: data }: GatewayDispatchPayload): Promise<unknown> => {
    switch (type) {
      case Event.Ready:
        return runInOrder(handleMissedMessages);
      case Event.MessageCreate:
        return runInOrder(() => onMessage(data));
      case Event.MessageUpdate:
        return runInOrder(() => onEdit(data));
      case Event.InteractionCreate:
        return onInteraction(data);
      case Event.GuildCreate:
        for (const channel of [...(data.channels ?? []), ...(data.threads ?? [])])
          knownChannels.remember(channel, data.id);
        return;
      case Event.ChannelCreate:
      case Event.ChannelUpdate:
      case Event.ThreadCreate:
        knownChannels.remember(data);
        return;
      case Event.ChannelDelete:
      case Event.ThreadDelete:
        return runInOrder(async () => knownChannels.forget(data.id));
    }
  };
}
