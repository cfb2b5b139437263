// Caches Discord's channels, and maps them to and from the wire's addresses.
// The wire addresses a person or a room. This file finds a person's DM channel, and takes a thread's parent as its room.
import { ChannelType } from '@discordjs/core/http-only';
import { type Address, chatWith } from '../../shared/wire/channel.ts';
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

export type KnownChannels = ReturnType<typeof createDiscordChannelCache>;

export function createDiscordChannelCache({ api }: Client, { state }: StateFile) {
  const cache = new Map<string, KnownChannel>(Object.entries(state.places));

  function updateCache(id: string, fields: KnownChannel) {
    const channel = Object.assign(cache.get(id) ?? {}, fields);
    cache.set(id, channel);
    return channel;
  }

  /**
   * Caches a Discord channel. A thread's name is not cached, because it quotes the user's task. `parent` is set only
   * for threads, because the parent of any other channel is just a category.
   */
  const cacheChannel = ({ id, type, name, guild_id, parent_id }: ApiChannel, guild = guild_id) =>
    updateCache(
      id,
      THREAD_TYPES.includes(type) ? { type, guild, parent: `${parent_id}` } : { type, guild, name: name ?? undefined },
    );

  const getOrFetchChannel = async (id: string) => cache.get(id) ?? cacheChannel(await api.channels.get(id));

  /** Adds a cached channel to the state file, so that its history is searched for missed messages after a restart. */
  function persistChannel(id: string) {
    const channel = cache.get(id);
    if (!channel) return;
    if (channel.parent) persistChannel(channel.parent);
    delete state.places[id];
    state.places[id] = channel;
    const threadIds = Object.keys(state.places).filter((channelId) => state.places[channelId]?.parent);
    for (const oldThreadId of threadIds.slice(0, -MAX_STORED_THREADS)) delete state.places[oldThreadId];
    return channel;
  }

  function forgetChannel(id: string) {
    cache.delete(id);
    delete state.places[id];
  }

  async function directChannelIdOf(user: string) {
    const storedId = Object.keys(state.places).find((id) => state.places[id]?.user === user);
    if (storedId) return storedId;
    const { id } = await api.users.createDM(user);
    updateCache(id, { type: ChannelType.DM, user });
    persistChannel(id);
    return id;
  }

  /**
   * Converts a Discord channel id to the chat and thread that the gateway uses. If there is no guild, the chat
   * addresses `user`.
   */
  async function chatAndThreadOf(id: string, guild: string | undefined, user: string) {
    if (!guild) {
      updateCache(id, { type: ChannelType.DM, user });
      return { chat: chatWith(user), threads: false };
    }
    const { parent: parentId } = await getOrFetchChannel(id);
    const { type, name } = await getOrFetchChannel(parentId ?? id);
    const chat = { id: parentId ?? id, room: true };
    return { chat, thread: parentId && id, chatTitle: name && `#${name}`, threads: type === ChannelType.GuildText };
  }

  return {
    remember: cacheChannel,
    find: getOrFetchChannel,
    store: persistChannel,
    forget: forgetChannel,
    directChannelIdOf,
    locate: chatAndThreadOf,
    channelIdOf: async ({ chat, thread }: Address) => thread ?? (chat.room ? chat.id : directChannelIdOf(chat.id)),
    /**
     * Maps each room to the allowed user who last wrote to the bot there. That user is added to the room's next new
     * thread.
     */
    lastSenderIdByRoom: new Map<string, string>(),
  };
}
