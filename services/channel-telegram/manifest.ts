// The Telegram channel's settings, secrets and token pattern. Every process loads this file, so keep its imports light.

import * as z from 'zod/v4';
import { hint } from '../../shared/config/hints.ts';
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

/** The public key with which Telegram signs a Mini App's launch data. Its test environment has another. */
export const PRODUCTION_LAUNCH_KEY = 'e7bf03a2fa4602af4580703d88dda5bb59f32ed8b02a56c187fe7d34caed242d';
const LaunchKey = z.string().regex(
  /^[\da-f]{64}$/i,
  hint({
    en: "Use Telegram's public key for Mini Apps, as 64 hex digits, or remove this setting.",
    id: 'Pakai kunci publik Telegram untuk Mini App, berupa 64 digit heksadesimal, atau hapus pengaturan ini.',
  }),
);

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
    /** The public key, in hex, that checks a Mini App's sign-in. Set it only for Telegram's test environment. */
    launchKey: LaunchKey.optional(),
  }),
  userId: TelegramUserId,
  invitationLink: ({ botUsername }: ChannelSettings & { botUsername?: string }, code: string) =>
    botUsername ? `https://t.me/${botUsername}?start=${code}` : undefined,
  miniAppFramedBy: 'https://web.telegram.org',
  secrets: { token: { file: 'telegram.token', variable: 'CARAKA_TELEGRAM_TOKEN' } },
  tokenShapes: [
    // A bot's token looks like `123456789:AAF…`. The pattern finds the colon, then looks back to capture the bot's id.
    String.raw`(?::|%3A)(?<=(\d{6,16})(?::|%3A))(?:AA${urlSafe(30)}|(?=[\w\\-]{0,34}[A-Z])${urlSafe(35, 35)}(?![\w-]|\\{0,2}[_\[]))`,
  ],
} satisfies ChannelManifest;
