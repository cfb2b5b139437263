// Discord gives the bot a role of the same name, and people often pick that when they mean to mention the bot.
import type { Bot } from './bot.ts';
import type { Message, TryRead } from './catch-up.ts';

/** Returns a function that finds the bot's role among those that a message mentions. */
export function createRoleFinder({ api, id: me }: Bot, tryRead: TryRead) {
  /** Whether each role seen so far is the bot's. That never changes. */
  const isOwn = new Map<string, boolean>();

  return async ({ guild_id: guild, mention_roles: mentioned }: Message) => {
    if (guild && mentioned.some((role) => !isOwn.has(role))) {
      const roles = await tryRead(() => api.guilds.getRoles(guild));
      for (const role of mentioned) isOwn.set(role, false);
      for (const { id, tags } of roles ?? []) isOwn.set(id, tags?.bot_id === me);
    }
    return mentioned.find((role) => isOwn.get(role));
  };
}
