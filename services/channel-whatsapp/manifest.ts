// The WhatsApp channel's settings, secrets and token pattern. Every process loads this file, so keep its imports light.

import { join } from 'node:path';
import * as z from 'zod/v4';
import type { Home } from '../../shared/base/home.ts';
import { hint } from '../../shared/config/hints.ts';
import type { ChannelManifest, ChannelSettings } from '../../shared/config/manifest.ts';
import { accessSettings, idSetting } from '../../shared/config/manifest.ts';
import { Port, Url } from '../../shared/config/schema.ts';
import { stateFolderOf } from '../../shared/runtime/channel-state.ts';
import { REDACTION_PATTERN } from '../../shared/scrub/spans.ts';
import { atWordStart } from '../../shared/scrub/tokens.ts';

const PHONE_HINT = {
  en: 'Use the whole number with its country code and no leading zero, such as "628123456789".',
  id: 'Pakai nomor lengkap dengan kode negara dan tanpa nol di depan, misalnya "628123456789".',
};

/** A phone number with its country code. "+62 812-3456-789" becomes 628123456789, and a local "0812…" is refused. */
const Phone = idSetting(/^\+?[1-9][\d ()-]{4,24}$/, PHONE_HINT)
  .refine((phone) => !phone.includes('(0'), hint(PHONE_HINT))
  .overwrite((phone) => phone.replace(/\D/g, ''));

export const whatsapp = {
  name: 'whatsapp',
  title: 'WhatsApp',
  settings: z.strictObject({
    ...accessSettings(Phone, Phone),
    /** Meta's own API, or an unofficial linked device. See docs/whatsapp.md. */
    provider: z.enum(['cloud-api', 'baileys']),
    /** The Cloud API's id for your business number. */
    phoneNumberId: idSetting(/^\d+$/, {
      en: 'Use the id exactly as the platform shows it: digits only.',
      id: 'Pakai id persis seperti yang ditampilkan platformnya: angka saja.',
    }).optional(),
    /** Must be `true` for Baileys to start. See docs/whatsapp-risk.md. */
    acknowledgeRisk: z.boolean().default(false),
    webhook: z
      .strictObject({
        /** The port of the Cloud API's webhook. */
        port: Port.default(7719),
        /** The path of the webhook. */
        path: z
          .string()
          .startsWith(
            '/',
            hint({
              en: 'Use a path that starts with /, such as /whatsapp.',
              id: 'Pakai path yang diawali /, misalnya /whatsapp.',
            }),
          )
          .default('/whatsapp'),
        /**
         * An IP address for the webhook to listen on, in place of 127.0.0.1. Every start then warns and writes an audit
         * row.
         */
        exposeOn: z
          .union(
            [z.ipv4(), z.ipv6()],
            hint({
              en: 'Use an IP address of this machine, such as 192.168.1.20, or 0.0.0.0 for all of them.',
              id: 'Pakai alamat IP mesin ini, misalnya 192.168.1.20, atau 0.0.0.0 untuk semuanya.',
            }),
          )
          .optional(),
      })
      .prefault({}),
    /** The address of the Cloud API. */
    apiRoot: Url.default('https://graph.facebook.com'),
  }),
  userId: Phone,
  ignoresStrangers: ({ provider }: ChannelSettings & { provider?: string }) => provider === 'baileys',
  secrets: {
    token: { file: 'whatsapp.token', variable: 'CARAKA_WHATSAPP_TOKEN' },
    verifyToken: { file: 'whatsapp.verify', variable: 'CARAKA_WHATSAPP_VERIFY_TOKEN' },
    appSecret: { file: 'whatsapp.appsecret', variable: 'CARAKA_WHATSAPP_APP_SECRET' },
  },
  secretsFolder: 'whatsapp',
  storageKeyPurpose: 'whatsapp journal',
  homeFiles: { baileys: 'baileys' },
  stateFiles: {
    rateLimit: 'whatsapp-gate.json',
    journal: 'whatsapp-journal',
    contacts: 'whatsapp-users.json',
  },
  tokenShapes: [
    // Meta's access tokens start with EAA. Base64 data often contains EAA too, so a match next to / or + is rejected.
    `${atWordStart('EAA')}(?<![A-Za-z0-9][+/]EAA)(?=[A-Za-z0-9]{0,40}[a-z])[A-Za-z0-9]{60,1024}(?![A-Za-z0-9+/=]|${REDACTION_PATTERN})`,
  ],
} satisfies ChannelManifest;

export type Settings = z.infer<typeof whatsapp.settings>;

/** Where set-up installs Baileys. */
export const baileysFolder = (home: Home) => join(home.root, whatsapp.homeFiles.baileys);

export const statePath = (home: Home, file: keyof typeof whatsapp.stateFiles) =>
  join(stateFolderOf(home, whatsapp), whatsapp.stateFiles[file]);
