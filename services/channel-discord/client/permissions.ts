import { PermissionFlagsBits as Bit } from '@discordjs/core/http-only';

/** The permissions that the bot needs, under the names that Discord's settings show. */
export const PERMISSIONS = {
  'View Channel': Bit.ViewChannel,
  'Send Messages': Bit.SendMessages,
  'Attach Files': Bit.AttachFiles,
  'Read Message History': Bit.ReadMessageHistory,
  'Create Public Threads': Bit.CreatePublicThreads,
  'Send Messages in Threads': Bit.SendMessagesInThreads,
};
export type Permission = keyof typeof PERMISSIONS;
