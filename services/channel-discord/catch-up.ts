// Discord replays no events to a new session, so missed messages are read from the history of each chat in use.
import type { APIMessage } from '@discordjs/core/http-only';
import type { Bot } from './bot.ts';
import { laterOf } from './state.ts';

const PAGE = 100;

/** Runs a call that reads from Discord. Retries through outages, and resolves to undefined if Discord refuses. */
export type TryRead = <Result>(call: () => Promise<Result>) => Promise<Result | undefined>;
/** Events name a message's guild. For a message from history, the guild is added here. */
export type Message = APIMessage & { guild_id?: string };

const oldestFirst = (a: APIMessage, b: APIMessage) => Number(BigInt(a.id) - BigInt(b.id));

/** The missed messages for which `wanted` is true, oldest first. */
export async function missedMessages(bot: Bot, tryRead: TryRead, wanted: (message: Message) => unknown) {
  const { api, knownChannels, settings } = bot;
  const { state } = bot.stateFile;
  const cursorOf = (id: string) => laterOf(state.floor, state.places[id]?.after);

  async function history(id: string, guild_id?: string) {
    const found: Message[] = [];
    for (let after: string | undefined = cursorOf(id); after; ) {
      const query: { after: string; limit: number } = { after, limit: PAGE };
      const page = (await tryRead(() => api.channels.getMessages(id, query)))?.sort(oldestFirst) ?? [];
      found.push(...page.map((message) => ({ ...message, guild_id })).filter(wanted));
      after = page[PAGE - 1]?.id;
    }
    return found;
  }

  async function threadsIn(guild: string) {
    const { threads = [] } = (await tryRead(() => api.guilds.getActiveThreads(guild))) ?? {};
    const withNewMessages = threads.filter((thread) => {
      const { parent = '' } = knownChannels.remember(thread, guild);
      const cursor = cursorOf(thread.id);
      const last = ('last_message_id' in thread && thread.last_message_id) || undefined;
      return parent in state.places && laterOf(cursor, last) !== cursor;
    });
    return (await Promise.all(withNewMessages.map(({ id }) => history(id, guild)))).flat();
  }

  await Promise.all([
    ...settings.allowFrom.map((user) => tryRead(() => knownChannels.directChat(user))),
    ...settings.allowChats
      .filter((id) => !settings.allowFrom.includes(id))
      .map(async (id) => {
        if (await tryRead(() => knownChannels.find(id))) knownChannels.store(id);
      }),
  ]);
  const chats = Object.entries(state.places).filter(([, { parent }]) => !parent);
  const guilds = new Set(chats.flatMap(([, { guild }]) => guild ?? []));
  const found = await Promise.all([
    ...chats.map(([id, { guild }]) => history(id, guild)),
    ...[...guilds].map(threadsIn),
  ]);
  return found.flat().sort(oldestFirst);
}
