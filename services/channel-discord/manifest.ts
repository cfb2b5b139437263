// The Discord channel's settings, secrets and token patterns. Every process loads this file, so keep its imports light.

import * as z from 'zod/v4';
import type { ChannelManifest } from '../../shared/config/manifest.ts';
import { accessSettings, idSetting } from '../../shared/config/manifest.ts';
import { Url } from '../../shared/config/schema.ts';
import { urlSafe } from '../../shared/scrub/tokens.ts';

const DiscordId = idSetting(/^[1-9]\d*$/, {
  en: 'Use a Discord id: digits only, as given by "Copy ID" in Developer Mode.',
  id: 'Pakai id Discord: angka saja, seperti hasil "Copy ID" di Developer Mode.',
});

export const discord = {
  name: 'discord',
  title: 'Discord',
  settings: z.strictObject({
    ...accessSettings(DiscordId, DiscordId),
    /** The ids of the server channels that are served without a card. */
    allowChats: z.array(DiscordId).default([]),
    /** The application's id. */
    appId: DiscordId,
    /** Gives each session in a server channel a thread. */
    threads: z.boolean().default(true),
    /** The address of the REST API. */
    apiRoot: Url.default('https://discord.com/api'),
  }),
  userId: DiscordId,
  secrets: { token: { file: 'discord.token', variable: 'CARAKA_DISCORD_TOKEN' } },
  stateFiles: { state: 'discord.json' },
  tokenShapes: [
    // A bot's token is three parts joined by dots. The pattern finds the first dot, then uses a lookbehind to capture
    // the part before it.
    String.raw`\.(?=[\w\\-]{6,12}\.)(?<=([MNO][A-Za-z0-9]{22,27})\.)(?<![MNO](?:[a-z]{1,16}[A-Z]){1,8}[a-z]{2,16}\.)${urlSafe(6, 7)}\.${urlSafe(27)}`,
    String.raw`/api/webhooks/\d{15,22}/${urlSafe(60)}`,
  ],
} satisfies ChannelManifest;

export type Settings = z.infer<typeof discord.settings>;
