// Tells the user what works in a guild channel: which of its messages Discord delivers, and what the bot may do there.
import { type APIOverwrite, ChannelType, PermissionFlagsBits } from '@discordjs/core/http-only';
import { lines } from '../../shared/markdown/write.ts';
import type { Address } from '../../shared/wire/channel.ts';
import type { Bot } from './bot.ts';
import { PERMISSIONS, type Permission } from './client/permissions.ts';

const combineBits = (bits: string[]) => bits.reduce((combinedBits, bit) => combinedBits | BigInt(bit), 0n);

/**
 * Lists the permissions that the bot needs in a channel but lacks. Follows Discord's order: the bot's roles first, then
 * the channel's overwrites for @everyone, for those roles, and for the bot.
 */
async function missingPermissions({ api, id: botId }: Bot, guild: string, overwrites: APIOverwrite[]) {
  const [roles, member] = await Promise.all([api.guilds.getRoles(guild), api.guilds.getMember(guild, botId)]);
  const botRoles = roles.filter(({ id }) => id === guild || member.roles.includes(id));
  let grantedBits = combineBits(botRoles.map(({ permissions }) => permissions));
  if (grantedBits & PermissionFlagsBits.Administrator) return [];
  for (const roleOrUserIds of [[guild], member.roles, [botId]]) {
    const matchingOverwrites = overwrites.filter(({ id }) => roleOrUserIds.includes(id));
    grantedBits =
      (grantedBits & ~combineBits(matchingOverwrites.map(({ deny }) => deny))) |
      combineBits(matchingOverwrites.map(({ allow }) => allow));
  }
  return (Object.keys(PERMISSIONS) as Permission[]).filter((name) => !(grantedBits & PERMISSIONS[name]));
}

export async function describeChannelReadiness(bot: Bot, { chat }: Address) {
  const { api, settings, texts } = bot;
  const channel = await api.channels.get(chat.id);
  if (!('permission_overwrites' in channel && channel.guild_id)) return texts.hearsSome;
  const missingPermissionNames = await missingPermissions(bot, channel.guild_id, channel.permission_overwrites ?? []);
  const isThreadPermission = (name: Permission) => name.includes('Threads');
  const wantsThreads = settings.threads && channel.type === ChannelType.GuildText;
  const permissionsToReport = missingPermissionNames.filter((name) => wantsThreads || !isThreadPermission(name));
  return lines(
    texts.hearsSome,
    wantsThreads && !missingPermissionNames.some(isThreadPermission) ? texts.threadsWork : texts.noThreads,
    permissionsToReport.length > 0 && texts.lacks(permissionsToReport.join(', ')),
  );
}
