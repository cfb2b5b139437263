// The Telegram channel's settings, secrets and token pattern. Every process loads this file, so keep its imports light.

import * as z from 'zod/v4';
import type { ChannelManifest, ChannelSettings } from '../../shared/config/manifest.ts';
import { accessSettings, idSetting } from '../../shared/config/manifest.ts';
import { Url } from '../../shared/config/schema.ts';
import { urlSafe } from '../../shared/scrub/tokens.ts';

const TelegramUserId = idSetting(/^[1-9]\d*$/, {
  en: 'Use a Telegram user id: digits only, with no sign or leading zero. It is not a phone number or an @name; `caraka init` finds yours.',
  id: 'Pakai id pengguna Telegram: angka saja, tanpa tanda atau nol di depan. Ini bukan nomor telepon atau @nama; `caraka init` menemukan id Anda.',
});
const TelegramChatId = idSetting(/^-?[1-9]\d*$/, {
  en: 'Use a Telegram id: digits with no + or leading zero, and a minus in front for a group.',
  id: 'Pakai id Telegram: angka tanpa + atau nol di depan, dengan tanda minus untuk grup.',
});

export const telegram = {
  name: 'telegram',
  title: 'Telegram',
  settings: z.strictObject({
    ...accessSettings(TelegramUserId, TelegramChatId),
    /** The groups that are served without a card. A group's id starts with a minus. */
    allowChats: z.array(TelegramChatId).default([]),
    /** The bot's username, for the link in an invitation. */
    botUsername: z
      .string()
      .overwrite((name) => name.replace(/^@/, ''))
      .optional(),
    /** Gives each session a topic, where the chat has topics. */
    topics: z.boolean().default(true),
    /**
     * Sends an answer that is long, or has headings or tables, as a rich message. Turn this off if your app shows those
     * as "not supported".
     */
    richMessages: z.boolean().default(true),
    /** The address of the Bot API. A server of your own must run without its `--local` flag. */
    apiRoot: Url.default('https://api.telegram.org'),
  }),
  userId: TelegramUserId,
  invitationLink: ({ botUsername }: ChannelSettings & { botUsername?: string }, code: string) =>
    botUsername ? `https://t.me/${botUsername}?start=${code}` : undefined,
  secrets: { token: { file: 'telegram.token', variable: 'CARAKA_TELEGRAM_TOKEN' } },
  tokenShapes: [
    // A bot's token looks like `123456789:AAF…`. The pattern finds the colon, then looks back to capture the bot's id.
    String.raw`(?::|%3A)(?<=(\d{6,16})(?::|%3A))(?:AA${urlSafe(30)}|(?=[\w\\-]{0,34}[A-Z])${urlSafe(35, 35)}(?![\w-]|\\{0,2}[_\[]))`,
  ],
} satisfies ChannelManifest;
