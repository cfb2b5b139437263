import { createHmac, randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { createOnce, readText } from './files.ts';
import type { Home } from './home.ts';

/** Each file in secrets/, and the variable that overrides it. */
export const SECRETS = {
  'telegram.token': 'CARAKA_TELEGRAM_TOKEN',
  'discord.token': 'CARAKA_DISCORD_TOKEN',
  'whatsapp.token': 'CARAKA_WHATSAPP_TOKEN',
  'whatsapp.verify': 'CARAKA_WHATSAPP_VERIFY_TOKEN',
  'whatsapp.appsecret': 'CARAKA_WHATSAPP_APP_SECRET',
  'titen.key': 'CARAKA_TITEN_API_KEY',
} as const;
export type SecretName = keyof typeof SECRETS;

export const readSecret = (home: Home, name: SecretName) =>
  process.env[SECRETS[name]]?.trim() || readText(join(home.secrets, name))?.trim() || undefined;

export const keyFile = (home: Home) => join(home.secrets, 'approval.key');

function readOrCreateKey(home: Home): string {
  const path = keyFile(home);
  const existing = readText(path);
  if (existing !== undefined) return existing.trim();
  // Services start together, and all of them must end up with the winner's key.
  createOnce(path, randomBytes(32).toString('base64url'));
  return readOrCreateKey(home);
}

/** The key from which those for frames, choices, stored prompts and the audit chain are derived. */
export const masterKey = (home: Home) => Buffer.from(readOrCreateKey(home));

export const deriveKey = (master: Buffer, purpose: string) => createHmac('sha256', master).update(purpose).digest();

/** Every secret that Caraka holds, for the scrubber. */
export const knownSecrets = (home: Home) => [
  readOrCreateKey(home),
  ...(Object.keys(SECRETS) as SecretName[]).flatMap((name) => readSecret(home, name) ?? []),
];
