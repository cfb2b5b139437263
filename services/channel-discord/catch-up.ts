// Discord replays no events to a new WebSocket session, so missed messages are read from the history of known chats.

import type { APIMessage } from '@discordjs/core/http-only';
import type { TryRead } from '../../shared/channel-kit/retrier.ts';
import type { Bot } from './bot.ts';
import { laterIdOf } from './state.ts';

const PAGE_SIZE = 100;

/** A Discord message with its guild's id. Events include that id; messages read from history need it added. */
export type Message = APIMessage & { guild_id?: string };

const oldestFirst = (a: APIMessage, b: APIMessage) => Number(BigInt(a.id) - BigInt(b.id));

/** Reads the messages that arrived while the bot was offline and that pass `isWanted`, oldest first. */
export async function missedMessages(bot: Bot, tryRead: TryRead, isWanted: (message: Message) => unknown) {
  const { api, knownChannels, settings } = bot;
  const { state } = bot.stateFile;
  const lastHandledIdIn = (id: string) => laterIdOf(state.floor, state.places[id]?.after);

  async function readHistory(id: string, guild_id?: string) {
    const messages: Message[] = [];
    for (let afterId: string | undefined = lastHandledIdIn(id); afterId; ) {
      const query: { after: string; limit: number } = { after: afterId, limit: PAGE_SIZE };
      const page = (await tryRead(() => api.channels.getMessages(id, query)))?.sort(oldestFirst) ?? [];
      messages.push(...page.map((message) => ({ ...message, guild_id })).filter(isWanted));
      afterId = page[PAGE_SIZE - 1]?.id;
    }
    return messages;
  }

  async function readGuildThreads(guildId: string) {
    const { threads = [] } = (await tryRead(() => api.guilds.getActiveThreads(guildId))) ?? {};
    const updatedThreads = threads.filter((thread) => {
      const { parent: parentId = '' } = knownChannels.remember(thread, guildId);
      const lastHandledId = lastHandledIdIn(thread.id);
      const lastMessageId = ('last_message_id' in thread && thread.last_message_id) || undefined;
      return parentId in state.places && laterIdOf(lastHandledId, lastMessageId) !== lastHandledId;
    });
    return (await Promise.all(updatedThreads.map(({ id }) => readHistory(id, guildId)))).flat();
  }

  const servedIds = bot.servedIds();
  await Promise.all([
    ...servedIds.map((user) => tryRead(() => knownChannels.directChannelIdOf(user))),
    ...settings.allowChats
      .filter((id) => !servedIds.includes(id))
      .map(async (id) => {
        if (await tryRead(() => knownChannels.find(id))) knownChannels.store(id);
      }),
  ]);
  const chats = Object.entries(state.places).filter(([, { parent }]) => !parent);
  const guilds = new Set(chats.flatMap(([, { guild }]) => guild ?? []));
  const messages = await Promise.all([
    ...chats.map(([id, { guild }]) => readHistory(id, guild)),
    ...[...guilds].map(readGuildThreads),
  ]);
  return messages.flat().sort(oldestFirst);
}
