// The Slack channel's settings and secrets. Every process loads this file, so keep its imports light.

import * as z from 'zod/v4';
import type { ChannelManifest } from '../../shared/config/manifest.ts';
import { accessSettings, idSetting } from '../../shared/config/manifest.ts';
import { Url } from '../../shared/config/schema.ts';

const MemberId = idSetting(/^[UW][A-Z0-9]{6,}$/, {
  en: 'Use a Slack member id such as U012AB3CD, as given by "Copy member ID" in the person\'s profile.',
  id: 'Pakai id anggota Slack seperti U012AB3CD, hasil "Copy member ID" di profil orang itu.',
});
const ChatId = idSetting(/^[CGUW][A-Z0-9]{6,}$/, {
  en: "Use a Slack channel id such as C012AB3CD, from the end of the channel's details. For a direct chat, use its person's member id.",
  id: 'Pakai id channel Slack seperti C012AB3CD, dari bagian bawah detail channel. Untuk chat langsung, pakai id anggota orangnya.',
});

export const slack = {
  name: 'slack',
  title: 'Slack',
  settings: z.strictObject({
    ...accessSettings(MemberId, ChatId),
    /** The ids of the channels that are served without a card. */
    allowChats: z.array(ChatId).default([]),
    /** Gives each session a thread. */
    threads: z.boolean().default(true),
    /** The address of the Web API. */
    apiRoot: Url.default('https://slack.com/api'),
  }),
  userId: MemberId,
  secrets: {
    token: { file: 'slack.token', variable: 'CARAKA_SLACK_TOKEN' },
    appToken: { file: 'slack-app.token', variable: 'CARAKA_SLACK_APP_TOKEN' },
  },
  stateFiles: { state: 'slack.json', sends: 'slack-sends.log' },
  // The scrubber knows Slack's tokens already, since projects hold them too.
  tokenShapes: [],
} satisfies ChannelManifest;

export type Settings = z.infer<typeof slack.settings>;
