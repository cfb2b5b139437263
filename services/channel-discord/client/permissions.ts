import { PermissionFlagsBits as PermissionBit } from '@discordjs/core/http-only';

/** The permissions that the bot needs, under the names that Discord's settings show. */
export const PERMISSIONS = {
  'View Channel': PermissionBit.ViewChannel,
  'Send Messages': PermissionBit.SendMessages,
  'Attach Files': PermissionBit.AttachFiles,
  'Read Message History': PermissionBit.ReadMessageHistory,
  'Create Public Threads': PermissionBit.CreatePublicThreads,
  'Send Messages in Threads': PermissionBit.SendMessagesInThreads,
};
export type Permission = keyof typeof PERMISSIONS;
