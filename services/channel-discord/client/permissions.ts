import { PermissionFlagsBits as Bit } from '@discordjs/core/http-only';

/** All that the bot needs, by the names that Discord's settings use. */
export const PERMISSIONS = {
  'View Channel': Bit.ViewChannel,
  'Send Messages': Bit.SendMessages,
  'Attach Files': Bit.AttachFiles,
  'Read Message History': Bit.ReadMessageHistory,
  'Create Public Threads': Bit.CreatePublicThreads,
  'Send Messages in Threads': Bit.SendMessagesInThreads,
};
export type Permission = keyof typeof PERMISSIONS;
