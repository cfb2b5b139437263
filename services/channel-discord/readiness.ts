// Tells the user what works in a guild channel: which of its messages Discord delivers, and what the bot may do there.
import { type APIOverwrite, ChannelType, PermissionFlagsBits } from '@discordjs/core/http-only';
import { lines } from '../../shared/markdown/write.ts';
import type { Address } from '../../shared/wire/channel.ts';
import type { Bot } from './bot.ts';
import { PERMISSIONS, type Permission } from './client/permissions.ts';

const combineBits = (bits: string[]) => bits.reduce((combinedBits, bit) => combinedBits | BigInt(bit), 0n);

/**
 * The permissions that the bot needs in a channel but lacks. As in Discord, its roles apply first, then the channel's
 * overwrites for @everyone, for those roles, and for the bot itself.
 */
async function missingPermissions({ api, id: botId }: Bot, guild: string, overwrites: APIOverwrite[]) {
  const [roles, member] = await Promise.all([api.guilds.getRoles(guild), api.guilds.getMember(guild, botId)]);
  const botRoles = roles.filter(({ id }) => id === guild || member.roles.includes(id));
  let grantedBits = combineBits(botRoles.map(({ permissions }) => permissions));
  if (grantedBits & PermissionFlagsBits.Administrator) return [];
  for (const ids of [[guild], member.roles, [botId]]) {
    const matchingOverwrites = overwrites.filter(({ id }) => ids.includes(id));
    grantedBits =
      (grantedBits & ~combineBits(matchingOverwrites.map(({ deny }) => deny))) |
      combineBits(matchingOverwrites.map(({ allow }) => allow));
  }
  return (Object.keys(PERMISSIONS) as Permission[]).filter((name) => !(grantedBits & PERMISSIONS[name]));
}

export async function readiness(bot: Bot, { chat }: Address) {
  const { api, settings, texts } = bot;
  const channel = await api.channels.get(chat.id);
  if (!('permission_overwrites' in channel && channel.guild_id)) return texts.hearsSome;
  const missingNames = await missingPermissions(bot, channel.guild_id, channel.permission_overwrites ?? []);
  const isForThreads = (name: Permission) => name.includes('Threads');
  const wantsThreads = settings.threads && channel.type === ChannelType.GuildText;
  const namesToReport = missingNames.filter((name) => wantsThreads || !isForThreads(name));
  return lines(
    texts.hearsSome,
    wantsThreads && !missingNames.some(isForThreads) ? texts.threadsWork : texts.noThreads,
    namesToReport.length > 0 && texts.lacks(namesToReport.join(', ')),
  );
}
