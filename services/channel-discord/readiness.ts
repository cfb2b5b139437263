// Tells the user what works in a guild channel: which of its messages Discord delivers, and what the bot may do there.
import { type APIOverwrite, ChannelType, PermissionFlagsBits } from '@discordjs/core/http-only';
import { lines } from '../../shared/markdown/write.ts';
import type { Address } from '../../shared/wire/channel.ts';
import type { Bot } from './bot.ts';
import { PERMISSIONS, type Permission } from './client/permissions.ts';

const union = (bits: string[]) => bits.reduce((all, each) => all | BigInt(each), 0n);

/** Applies Discord's order: the bot's roles, then the channel's overwrites for everyone, those roles and the bot. */
async function missingPermissions({ api, id: me }: Bot, guild: string, overwrites: APIOverwrite[]) {
  const [roles, member] = await Promise.all([api.guilds.getRoles(guild), api.guilds.getMember(guild, me)]);
  const own = roles.filter(({ id }) => id === guild || member.roles.includes(id));
  let granted = union(own.map(({ permissions }) => permissions));
  if (granted & PermissionFlagsBits.Administrator) return [];
  for (const ids of [[guild], member.roles, [me]]) {
    const layer = overwrites.filter(({ id }) => ids.includes(id));
    granted = (granted & ~union(layer.map(({ deny }) => deny))) | union(layer.map(({ allow }) => allow));
  }
  return (Object.keys(PERMISSIONS) as Permission[]).filter((name) => !(granted & PERMISSIONS[name]));
}

export async function readiness(bot: Bot, { chat }: Address) {
  const { api, settings, texts } = bot;
  const channel = await api.channels.get(chat.id);
  if (!('permission_overwrites' in channel && channel.guild_id)) return texts.hearsSome;
  const missing = await missingPermissions(bot, channel.guild_id, channel.permission_overwrites ?? []);
  const forThreads = (name: Permission) => name.includes('Threads');
  const wantsThreads = settings.threads && channel.type === ChannelType.GuildText;
  const named = missing.filter((name) => wantsThreads || !forThreads(name));
  return lines(
    texts.hearsSome,
    wantsThreads && !missing.some(forThreads) ? texts.threadsWork : texts.noThreads,
    named.length > 0 && texts.lacks(named.join(', ')),
  );
}
