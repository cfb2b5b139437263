// Discord creates a role with the same name as the bot. People often mention that role by mistake, so a mention of the
// role counts as a mention of the bot.
import type { TryRead } from '../../shared/channel-kit/retrier.ts';
import type { Bot } from './bot.ts';
import type { Message } from './catch-up.ts';

/** Returns a function that finds the bot's role among those that a message mentions. */
export function createRoleFinder({ api, id: botId }: Bot, tryRead: TryRead) {
  /** Caches, by role id, whether a role is the bot's own. The answer never changes. */
  const isBotRole = new Map<string, boolean>();

  return async ({ guild_id: guild, mention_roles: mentionedRoles }: Message) => {
    if (guild && mentionedRoles.some((role) => !isBotRole.has(role))) {
      const roles = await tryRead(() => api.guilds.getRoles(guild));
      for (const role of mentionedRoles) isBotRole.set(role, false);
      for (const { id, tags } of roles ?? []) isBotRole.set(id, tags?.bot_id === botId);
    }
    return mentionedRoles.find((role) => isBotRole.get(role));
  };
}
