// Discord gives the bot a role of the same name, and people often pick that when they mean to mention the bot.
import type { Bot } from './bot.ts';
import type { Attempt, Missed } from './catch-up.ts';

/** Returns a function that finds the bot's role among those that a message mentions. */
export function createRoleFinder({ api, id: me }: Bot, attempt: Attempt) {
  /** Whether each role seen so far is the bot's. That never changes. */
  const isOwn = new Map<string, boolean>();

  return async ({ guild_id: guild, mention_roles: mentioned }: Missed) => {
    if (guild && mentioned.some((role) => !isOwn.has(role))) {
      const roles = await attempt(() => api.guilds.getRoles(guild));
      for (const role of mentioned) isOwn.set(role, false);
      for (const { id, tags } of roles ?? []) isOwn.set(id, tags?.bot_id === me);
    }
    return mentioned.find((role) => isOwn.get(role));
  };
}
