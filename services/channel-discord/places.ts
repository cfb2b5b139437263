// Discord's channels as the wire's addresses: a direct chat is its person, and a thread's chat is its parent.
import { ChannelType } from '@discordjs/core/http-only';
import type { Client } from './client/client.ts';
import type { Memory, Place } from './client/memory.ts';
import type { Address } from '../../shared/wire/channel.ts';

const MOST_THREADS_KEPT = 100;
const THREADS = [ChannelType.PublicThread, ChannelType.PrivateThread, ChannelType.AnnouncementThread];

interface Described {
  id: string;
  type: number;
  name?: string | null;
  guild_id?: string;
  parent_id?: string | null;
}

export type Places = ReturnType<typeof createPlaces>;

export function createPlaces({ api }: Client, { kept }: Memory) {
  const known = new Map<string, Place>(Object.entries(kept.places));

  function set(id: string, fields: Place) {
    const place = Object.assign(known.get(id) ?? {}, fields);
    known.set(id, place);
    return place;
  }

  /** A channel's own parent is only a category, and a thread's name is a task's opening words, which are not kept. */
  const note = ({ id, type, name, guild_id, parent_id }: Described, guild = guild_id) =>
    set(
      id,
      THREADS.includes(type) ? { type, guild, parent: `${parent_id}` } : { type, guild, name: name ?? undefined },
    );

  const find = async (id: string) => known.get(id) ?? note(await api.channels.get(id));

  /** From now on it is known after a restart, and searched for what was missed. */
  function keep(id: string) {
    const place = known.get(id);
    if (!place) return;
    if (place.parent) keep(place.parent);
    delete kept.places[id];
    kept.places[id] = place;
    const threads = Object.keys(kept.places).filter((each) => kept.places[each]?.parent);
    for (const old of threads.slice(0, -MOST_THREADS_KEPT)) delete kept.places[old];
    return place;
  }

  function forget(id: string) {
    known.delete(id);
    delete kept.places[id];
  }

  async function directChat(user: string) {
    const found = Object.keys(kept.places).find((id) => kept.places[id]?.user === user);
    if (found) return found;
    const { id } = await api.users.createDM(user);
    set(id, { type: ChannelType.DM, user });
    keep(id);
    return id;
  }

  /** Where something that `user` did in a channel belongs. Without a guild, it is their direct chat. */
  async function locate(id: string, guild: string | undefined, user: string) {
    if (!guild) {
      set(id, { type: ChannelType.DM, user });
      return { chat: { id: user, room: false }, threads: false };
    }
    const { parent } = await find(id);
    const { type, name } = await find(parent ?? id);
    const chat = { id: parent ?? id, room: true };
    return { chat, thread: parent && id, chatTitle: name && `#${name}`, threads: type === ChannelType.GuildText };
  }

  return {
    note,
    find,
    keep,
    forget,
    directChat,
    locate,
    channelOf: async ({ chat, thread }: Address) => thread ?? (chat.room ? chat.id : directChat(chat.id)),
    /** Who last gave Caraka something to do in each room. */
    askers: new Map<string, string>(),
  };
}
