// Caches Discord's channels, and maps them to and from the wire's addresses.
// On the wire, a direct chat has its person's id, and a thread belongs to the chat of its parent channel.
import { ChannelType } from '@discordjs/core/http-only';
import type { Address } from '../../shared/wire/channel.ts';
import type { Client } from './client/client.ts';
import type { KnownChannel, StateFile } from './state.ts';

const MAX_STORED_THREADS = 100;
const THREAD_TYPES = [ChannelType.PublicThread, ChannelType.PrivateThread, ChannelType.AnnouncementThread];

interface ApiChannel {
  id: string;
  type: number;
  name?: string | null;
  guild_id?: string;
  parent_id?: string | null;
}

export type KnownChannels = ReturnType<typeof createKnownChannels>;

export function createKnownChannels({ api }: Client, { state }: StateFile) {
  const cache = new Map<string, KnownChannel>(Object.entries(state.places));

  function updateCache(id: string, fields: KnownChannel) {
    const channel = Object.assign(cache.get(id) ?? {}, fields);
    cache.set(id, channel);
    return channel;
  }

  /**
   * Caches a channel. A thread's name is left out, because it quotes the user's task. A guild channel's parent is left
   * out too, because it is only a category.
   */
  const remember = ({ id, type, name, guild_id, parent_id }: ApiChannel, guild = guild_id) =>
    updateCache(
      id,
      THREAD_TYPES.includes(type) ? { type, guild, parent: `${parent_id}` } : { type, guild, name: name ?? undefined },
    );

  const find = async (id: string) => cache.get(id) ?? remember(await api.channels.get(id));

  /** Adds a cached channel to the state file, so that its history is searched for missed messages after a restart. */
  function store(id: string) {
    const channel = cache.get(id);
    if (!channel) return;
    if (channel.parent) store(channel.parent);
    delete state.places[id];
    state.places[id] = channel;
    const threadIds = Object.keys(state.places).filter((channelId) => state.places[channelId]?.parent);
    for (const oldThreadId of threadIds.slice(0, -MAX_STORED_THREADS)) delete state.places[oldThreadId];
    return channel;
  }

  function forget(id: string) {
    cache.delete(id);
    delete state.places[id];
  }

  async function directChat(user: string) {
    const storedId = Object.keys(state.places).find((id) => state.places[id]?.user === user);
    if (storedId) return storedId;
    const { id } = await api.users.createDM(user);
    updateCache(id, { type: ChannelType.DM, user });
    store(id);
    return id;
  }

  /** The wire's address for a Discord channel in which `user` wrote. Without a guild, that is their direct chat. */
  async function locate(id: string, guild: string | undefined, user: string) {
    if (!guild) {
      updateCache(id, { type: ChannelType.DM, user });
      return { chat: { id: user, room: false }, threads: false };
    }
    const { parent } = await find(id);
    const { type, name } = await find(parent ?? id);
    const chat = { id: parent ?? id, room: true };
    return { chat, thread: parent && id, chatTitle: name && `#${name}`, threads: type === ChannelType.GuildText };
  }

  return {
    remember,
    find,
    store,
    forget,
    directChat,
    locate,
    channelOf: async ({ chat, thread }: Address) => thread ?? (chat.room ? chat.id : directChat(chat.id)),
    /** The allowed user who last wrote to the bot in each room. A new thread adds that user as a member. */
    lastSenders: new Map<string, string>(),
  };
}
