// Turns each event into the fact that the gateway hears. Its promise resolves once the gateway has confirmed that.
import {
  type APIChatInputApplicationCommandInteraction,
  type APIInteraction,
  GatewayDispatchEvents as Event,
  type GatewayDispatchPayload,
  InteractionType,
  MessageFlags,
} from '@discordjs/core/http-only';
import type { Say } from '../../shared/channel-kit/channel.ts';
import { idAt, laterOf, timeOf } from './client/memory.ts';
import { messageOf } from '../../shared/base/errors.ts';
import { shorten } from '../../shared/markdown/write.ts';
import type { Bot } from './bot.ts';
import { type Attempt, type Missed, missedMessages } from './catch-up.ts';
import { readCommand } from './commands.ts';
import { escaped, INERT } from './format.ts';
import { mayBeForBot, readMessage, senderOf, type Words } from './incoming.ts';
import { createRoleFinder } from './roles.ts';

/** Messages of different channels can arrive a little out of order. */
const DISORDER_MS = 10_000;
/** Escaping can double it. */
const MAX_ASIDE_CHARS = 900;

/** Seen only by the person who acted. */
const aside = (text: string) => ({
  ...INERT,
  flags: INERT.flags | MessageFlags.Ephemeral,
  content: escaped(shorten(text, MAX_ASIDE_CHARS)) || '…',
});

/** The handler resolves to whether there is now something worth saving. */
export function createEvents(bot: Bot, say: Say, attempt: Attempt) {
  const { api, places, settings, log } = bot;
  const { kept } = bot.memory;
  const findOwnRole = createRoleFinder(bot, attempt);
  let latest: Promise<unknown> = Promise.resolve();

  /** Looking a channel up must not let a later message overtake. */
  function inOrder<Result>(work: () => Promise<Result>) {
    const result = latest.then(work);
    latest = result.catch(() => {});
    return result;
  }

  /** What the person did has counted whether or not Discord still wants the reply. */
  const late = (error: unknown) => log.warn('interaction not answered', { error: messageOf(error) });

  /** Resolves to the place, if it is one to keep. */
  async function pass(words: Words, id: string, channel: string, guild?: string) {
    const where = await attempt(() => places.locate(channel, guild, words.sender.id));
    if (!where) return;
    // Strangers are the gateway's to refuse. They only get no place in the file.
    const isKnown = settings.allowFrom.includes(words.sender.id);
    const place = isKnown ? places.keep(channel) : undefined;
    if (isKnown) places.askers.set(where.chat.id, words.sender.id);
    await say({ type: 'message', ...words, ...where, threads: where.threads && settings.threads }, id);
    return place;
  }

  const isWanted = (message: Missed) => mayBeForBot(message, bot.id);
  const read = async (message: Missed, edited = false) =>
    isWanted(message) ? readMessage(bot, message, await findOwnRole(message), edited) : undefined;

  async function onMessage(message: Missed) {
    const words = await read(message);
    const place = words && (await pass(words, message.id, message.channel_id, message.guild_id));
    if (place) place.after = laterOf(message.id, place.after);
    kept.floor = laterOf(kept.floor, idAt(timeOf(message.id) - DISORDER_MS));
    return place;
  }

  /** Discord also calls it an update when a link unfolds or a thread starts, but leaves the time of the edit alone. */
  async function onEdit(message: Missed) {
    const words = message.edited_timestamp && (await read(message, true));
    return words && pass(words, `${message.id}/${words.sentAt}`, message.channel_id, message.guild_id);
  }

  async function onInteraction(interaction: APIInteraction) {
    const { id, token, channel, guild_id: guild } = interaction;
    const user = interaction.member?.user ?? interaction.user;
    if (!user || !channel) return;
    if (guild) places.note(channel, guild);
    if (interaction.type === InteractionType.ApplicationCommand) {
      const words = readCommand(interaction as APIChatInputApplicationCommandInteraction, user);
      api.interactions.reply(id, token, aside(words.text)).catch(late);
      return inOrder(() => pass(words, id, channel.id, guild));
    }
    if (interaction.type !== InteractionType.MessageComponent) return;
    const acknowledged = api.interactions.deferMessageUpdate(id, token);
    acknowledged.catch(late);
    const chat = guild
      ? { id: (await places.find(channel.id)).parent ?? channel.id, room: true }
      : { id: user.id, room: false };
    const { text } = await say(
      { type: 'tap', chat, sender: senderOf(user), data: interaction.data.custom_id, message: interaction.message.id },
      id,
    );
    if (text) acknowledged.then(() => api.interactions.followUp(settings.appId, token, aside(text))).catch(late);
    return true;
  }

  async function catchUp() {
    for (const message of await missedMessages(bot, attempt, isWanted)) await onMessage(message);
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
        for (const channel of [...(data.channels ?? []), ...(data.threads ?? [])]) places.note(channel, data.id);
        return;
      case Event.ChannelCreate:
      case Event.ChannelUpdate:
      case Event.ThreadCreate:
        return void places.note(data);
      case Event.ChannelDelete:
      case Event.ThreadDelete:
        return inOrder(async () => places.forget(data.id));
    }
  };
}
