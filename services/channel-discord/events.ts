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
import { shorten } from '../../shared/markdown/write.ts';
import type { Bot } from './bot.ts';
import { type Message, missedMessages, type TryRead } from './catch-up.ts';
import { readCommand } from './commands.ts';
import { escapeMarkdown, NO_PINGS_OR_EMBEDS } from './format.ts';
import { type MessageFields, mayBeForBot, readMessage, senderOf } from './incoming.ts';
import { createRoleFinder } from './roles.ts';
import { idAt, laterOf, timeOf } from './state.ts';

/** How far out of order messages from different Discord channels can arrive. */
const REORDER_MARGIN_MS = 10_000;
/** Escaping can double a text's length, and the result must fit in Discord's 2,000 characters. */
const MAX_EPHEMERAL_CHARS = 900;

/** A reply that only the person who tapped or gave the command can see. */
const ephemeralReply = (text: string) => ({
  ...NO_PINGS_OR_EMBEDS,
  flags: NO_PINGS_OR_EMBEDS.flags | MessageFlags.Ephemeral,
  content: escapeMarkdown(shorten(text, MAX_EPHEMERAL_CHARS)) || '…',
});

/**
 * Returns the handler of Discord's events. It resolves once the gateway has confirmed the event, to a truthy value if
 * the state file needs saving.
 */
export function createEvents(bot: Bot, say: Say, tryRead: TryRead) {
  const { api, knownChannels, settings, log } = bot;
  const { state } = bot.stateFile;
  const findOwnRole = createRoleFinder(bot, tryRead);
  let queueTail: Promise<unknown> = Promise.resolve();

  /** Runs work in the order of arrival, so that a message that needs a channel look-up is not overtaken. */
  function runInOrder<Result>(work: () => Promise<Result>) {
    const result = queueTail.then(work);
    queueTail = result.catch(() => {});
    return result;
  }

  /** The gateway gets a tap or a command even if the reply to it fails, so the failure is only logged. */
  const logFailedReply = (error: unknown) => log.warn('interaction not answered', { error: messageOf(error) });

  /** Passes a message to the gateway. Resolves to its channel's record if the sender is on the allowlist. */
  async function passToGateway(fields: MessageFields, id: string, channel: string, guild?: string) {
    const location = await tryRead(() => knownChannels.locate(channel, guild, fields.sender.id));
    if (!location) return;
    // The gateway refuses strangers. The allowlist is checked here only to keep their channels out of the state file.
    const isAllowed = settings.allowFrom.includes(fields.sender.id);
    const channelRecord = isAllowed ? knownChannels.store(channel) : undefined;
    if (isAllowed) knownChannels.lastSenders.set(location.chat.id, fields.sender.id);
    await say({ type: 'message', ...fields, ...location, threads: location.threads && settings.threads }, id);
    return channelRecord;
  }

  const isWanted = (message: Message) => mayBeForBot(message, bot.id);
  const readIfWanted = async (message: Message, isEdit = false) =>
    isWanted(message) ? readMessage(bot, message, await findOwnRole(message), isEdit) : undefined;

  async function onMessage(message: Message) {
    const fields = await readIfWanted(message);
    const channelRecord = fields
      ? await passToGateway(fields, message.id, message.channel_id, message.guild_id)
      : undefined;
    if (channelRecord) channelRecord.after = laterOf(message.id, channelRecord.after);
    state.floor = laterOf(state.floor, idAt(timeOf(message.id) - REORDER_MARGIN_MS));
    return channelRecord;
  }

  /** Discord also sends an update when it adds a link preview or a thread. Only a real edit sets `edited_timestamp`. */
  async function onEdit(message: Message) {
    if (!message.edited_timestamp) return;
    const fields = await readIfWanted(message, true);
    if (!fields) return;
    return passToGateway(fields, `${message.id}/${fields.sentAt}`, message.channel_id, message.guild_id);
  }

  async function onInteraction(interaction: APIInteraction) {
    const { id, token, channel, guild_id: guild } = interaction;
    const user = interaction.member?.user ?? interaction.user;
    if (!user || !channel) return;
    if (guild) knownChannels.remember(channel, guild);
    if (interaction.type === InteractionType.ApplicationCommand) {
      const fields = readCommand(interaction as APIChatInputApplicationCommandInteraction, user);
      api.interactions.reply(id, token, ephemeralReply(fields.text)).catch(logFailedReply);
      return runInOrder(() => passToGateway(fields, id, channel.id, guild));
    }
    if (interaction.type !== InteractionType.MessageComponent) return;
    const acknowledgement = api.interactions.deferMessageUpdate(id, token);
    acknowledgement.catch(logFailedReply);
    const chat = guild
      ? { id: (await knownChannels.find(channel.id)).parent ?? channel.id, room: true }
      : { id: user.id, room: false };
    const { text } = await say(
      { type: 'tap', chat, sender: senderOf(user), data: interaction.data.custom_id, message: interaction.message.id },
      id,
    );
    if (text)
      acknowledgement
        .then(() => api.interactions.followUp(settings.appId, token, ephemeralReply(text)))
        .catch(logFailedReply);
    return true;
  }

  async function catchUp() {
    for (const message of await missedMessages(bot, tryRead, isWanted)) await onMessage(message);
    return true;
  }

  return async ({ t: type, d: data }: GatewayDispatchPayload): Promise<unknown> => {
    switch (type) {
      case Event.Ready:
        return runInOrder(catchUp);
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
