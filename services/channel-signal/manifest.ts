// The Signal channel's settings. Every process loads this file, so keep its imports light.

import { isAbsolute, join } from 'node:path';
import * as z from 'zod/v4';
import { hint } from '../../shared/config/hints.ts';
import type { ChannelManifest, ChannelSettings } from '../../shared/config/manifest.ts';
import { accessSettings, idSetting } from '../../shared/config/manifest.ts';

const UUID = '[\\da-f]{8}(-[\\da-f]{4}){3}-[\\da-f]{12}';
/** A group's id is 32 bytes in base64. */
const GROUP_ID = '[A-Za-z\\d+/]{43}=';

const SignalUserId = idSetting(new RegExp(`^${UUID}$`), {
  en: 'Use the UUID of a Signal account, in lower case. It is not a phone number or a username; `caraka init signal` finds yours.',
  id: 'Pakai UUID akun Signal, dengan huruf kecil. Ini bukan nomor telepon atau nama pengguna; `caraka init signal` menemukan UUID Anda.',
});
const SignalChatId = idSetting(new RegExp(`^(${UUID}|${GROUP_ID})$`), {
  en: "Use a person's UUID, or a group's id: 44 characters that end in =.",
  id: 'Pakai UUID seseorang, atau id grup: 44 karakter yang diakhiri =.',
});
const FULL_PATH_HINT = hint({
  en: 'Use a full path, which starts with /.',
  id: 'Pakai path lengkap, yang diawali /.',
});

export const signal = {
  name: 'signal',
  title: 'Signal',
  settings: z.strictObject({
    ...accessSettings(SignalUserId, SignalChatId),
    /** The ids of the groups that are served without a card. */
    allowChats: z.array(SignalChatId).default([]),
    /** The full path of signal-cli, or a name to find on `PATH`. */
    program: z
      .string()
      .refine((program) => isAbsolute(program) || /^[\w.-]+$/.test(program), FULL_PATH_HINT)
      .default('signal-cli'),
    /** The folder of the Java that signal-cli runs on, if that is not the `java` on `PATH`. */
    javaHome: z.string().refine(isAbsolute, FULL_PATH_HINT).optional(),
  }),
  userId: SignalUserId,
  secrets: {},
  secretsFolder: 'signal',
  programs: ({ program = '', javaHome }: ChannelSettings & { program?: string; javaHome?: string }) => [
    program,
    javaHome ? join(javaHome, 'bin', 'java') : 'java',
  ],
  tokenShapes: [],
} satisfies ChannelManifest;

export type Settings = z.infer<typeof signal.settings>;
