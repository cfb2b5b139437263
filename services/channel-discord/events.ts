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

/** Messages of different channels can arrive a little out of order. */
const REORDER_MARGIN_MS = 10_000;
/** Escaping can double a text's length, and the result must fit in Discord's 2,000 characters. */
const MAX_EPHEMERAL_CHARS = 900;

/** A reply that only the person who tapped or gave the command can see. */
const ephemeral = (text: string) => ({
  ...NO_PINGS_OR_EMBEDS,
  flags: NO_PINGS_OR_EMBEDS.flags | MessageFlags.Ephemeral,
  content: escapeMarkdown(shorten(text, MAX_EPHEMERAL_CHARS)) || '…',
});

/** The event handler resolves once the gateway has confirmed. A truthy result means that the state needs saving. */
export function createEvents(bot: Bot, say: Say, tryRead: TryRead) {
  const { api, knownChannels, settings, log } = bot;
  const { state } = bot.stateFile;
  const findOwnRole = createRoleFinder(bot, tryRead);
  let latest: Promise<unknown> = Promise.resolve();

  /** Runs work in the order of arrival, so that a message that needs a channel look-up is not overtaken. */
  function inOrder<Result>(work: () => Promise<Result>) {
    const result = latest.then(work);
    latest = result.catch(() => {});
    return result;
  }

  /** The gateway gets a tap or a command even if the reply to it fails, so the failure is only logged. */
  const logFailedReply = (error: unknown) => log.warn('interaction not answered', { error: messageOf(error) });

  /** Passes a message to the gateway. Resolves to its channel's record if the sender is on the allowlist. */
  async function passToGateway(fields: MessageFields, id: string, channel: string, guild?: string) {
    const where = await tryRead(() => knownChannels.locate(channel, guild, fields.sender.id));
    if (!where) return;
    // The gateway refuses strangers. The allowlist is checked here only to keep their channels out of the state file.
    const isAllowed = settings.allowFrom.includes(fields.sender.id);
    const record = isAllowed ? knownChannels.store(channel) : undefined;
    if (isAllowed) knownChannels.lastSenders.set(where.chat.id, fields.sender.id);
    await say({ type: 'message', ...fields, ...where, threads: where.threads && settings.threads }, id);
    return record;
  }

  const isWanted = (message: Message) => mayBeForBot(message, bot.id);
  const read = async (message: Message, edited = false) =>
    isWanted(message) ? readMessage(bot, message, await findOwnRole(message), edited) : undefined;

  async function onMessage(message: Message) {
    const fields = await read(message);
    const record = fields ? await passToGateway(fields, message.id, message.channel_id, message.guild_id) : undefined;
    if (record) record.after = laterOf(message.id, record.after);
    state.floor = laterOf(state.floor, idAt(timeOf(message.id) - REORDER_MARGIN_MS));
    return record;
  }

  /** Discord also sends an update when it adds a link preview or a thread. Only a real edit sets `edited_timestamp`. */
  async function onEdit(message: Message) {
    if (!message.edited_timestamp) return;
    const fields = await read(message, true);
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
      api.interactions.reply(id, token, ephemeral(fields.text)).catch(logFailedReply);
      return inOrder(() => passToGateway(fields, id, channel.id, guild));
    }
    if (interaction.type !== InteractionType.MessageComponent) return;
    const acknowledged = api.interactions.deferMessageUpdate(id, token);
    acknowledged.catch(logFailedReply);
    const chat = guild
      ? { id: (await knownChannels.find(channel.id)).parent ?? channel.id, room: true }
      : { id: user.id, room: false };
    const { text } = await say(
      { type: 'tap', chat, sender: senderOf(user), data: interaction.data.custom_id, message: interaction.message.id },
      id,
    );
    if (text)
      acknowledged.then(() => api.interactions.followUp(settings.appId, token, ephemeral(text))).catch(logFailedReply);
    return true;
  }

  async function catchUp() {
    for (const message of await missedMessages(bot, tryRead, isWanted)) await onMessage(message);
    return true;
  }

  return async ({ t: type, d: data }: GatewayDispatchPayload): Promise<unknown> => {
    switch (type) {
      case Event.Ready:
        return inOrder(catchUp);
      case Event.MessageCreate:
        return inOrder(() => onMessage(data));
      case Event.MessageUpdate:
        return inOrder(() => onEdit(data));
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
        return inOrder(async () => knownChannels.forget(data.id));
    }
  };
}
