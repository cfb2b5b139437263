// Caches what Slack's events leave out: the names of people and channels, and the id of a person's direct chat.
import { addressedUserOf, type Chat } from '../../shared/wire/channel.ts';
import type { Client } from './client/client.ts';
import type { StateFile } from './state.ts';

export type Directory = ReturnType<typeof createDirectory>;

export function createDirectory({ api }: Client, stateFile: StateFile) {
  const names = new Map<string, string>();

  /** Tries once, since a name is not worth keeping a message waiting for. */
  async function cachedName(id: string, fetchName: () => Promise<string | undefined>) {
    const name = names.get(id) ?? (await fetchName().catch(() => undefined));
    if (name) names.set(id, name);
    return name;
  }

  async function personName(id: string) {
    const name = await cachedName(id, async () => {
      const { user } = await api.users.info({ user: id });
      return user?.profile?.display_name || user?.real_name || user?.name;
    });
    return name ?? id;
  }

  const roomTitle = (id: string) =>
    cachedName(id, async () => {
      const { channel } = await api.conversations.info({ channel: id });
      return channel?.name && `#${channel.name}`;
    });

  /** The id of a room, or of the bot's direct chat with the person whom the chat addresses. */
  async function conversationIdOf(chat: Chat) {
    const id = addressedUserOf(chat);
    if (!id) return chat.id;
    const [keptId] = Object.entries(stateFile.state.conversations).find(([, { user }]) => user === id) ?? [];
    if (keptId) return keptId;
    const { channel: { id: openedId = '' } = {} } = await api.conversations.open({ users: id });
    stateFile.keep(openedId, id);
    return openedId;
  }

  return { personName, roomTitle, conversationIdOf, knownName: (id: string) => names.get(id) };
}
