// A new session replays nothing, so what was missed is read from the history of each chat in use.
import type { APIMessage } from '@discordjs/core/http-only';
import { laterOf } from './client/memory.ts';
import type { Bot } from './bot.ts';

const PAGE = 100;

/** Waits out an outage, and gives undefined for what Discord refuses. */
export type Attempt = <Result>(call: () => Promise<Result>) => Promise<Result | undefined>;
export type Missed = APIMessage & { guild_id?: string };

const oldestFirst = (a: APIMessage, b: APIMessage) => Number(BigInt(a.id) - BigInt(b.id));

/** The messages that `wanted` picks, oldest first. */
export async function missedMessages(bot: Bot, attempt: Attempt, wanted: (message: Missed) => unknown) {
  const { api, places, settings } = bot;
  const { kept } = bot.memory;
  const cursorOf = (id: string) => laterOf(kept.floor, kept.places[id]?.after);

  async function history(id: string, guild_id?: string) {
    const found: Missed[] = [];
    for (let after: string | undefined = cursorOf(id); after; ) {
      const query: { after: string; limit: number } = { after, limit: PAGE };
      const page = (await attempt(() => api.channels.getMessages(id, query)))?.sort(oldestFirst) ?? [];
      found.push(...page.map((message) => ({ ...message, guild_id })).filter(wanted));
      after = page[PAGE - 1]?.id;
    }
    return found;
  }

  async function threadsIn(guild: string) {
    const { threads = [] } = (await attempt(() => api.guilds.getActiveThreads(guild))) ?? {};
    const news = threads.filter((thread) => {
      const { parent = '' } = places.note(thread, guild);
      const cursor = cursorOf(thread.id);
      const last = ('last_message_id' in thread && thread.last_message_id) || undefined;
      return parent in kept.places && laterOf(cursor, last) !== cursor;
    });
    return (await Promise.all(news.map(({ id }) => history(id, guild)))).flat();
  }

  await Promise.all([
    ...settings.allowFrom.map((user) => attempt(() => places.directChat(user))),
    ...settings.allowChats
      .filter((id) => !settings.allowFrom.includes(id))
      .map(async (id) => (await attempt(() => places.find(id))) && places.keep(id)),
  ]);
  const chats = Object.entries(kept.places).filter(([, { parent }]) => !parent);
  const guilds = new Set(chats.flatMap(([, { guild }]) => guild ?? []));
  const found = await Promise.all([
    ...chats.map(([id, { guild }]) => history(id, guild)),
    ...[...guilds].map(threadsIn),
  ]);
  return found.flat().sort(oldestFirst);
}
