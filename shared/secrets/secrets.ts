import { createHmac, randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { SetupError } from '../base/errors.ts';
import { createOnce, readText } from '../base/files.ts';
import type { Home } from '../base/home.ts';
import { findLanguage } from '../config/find-language.ts';
import type { ChannelManifest, Secret } from '../config/manifest.ts';
import { createScrubber } from '../scrub/scrubber.ts';
import { pasteMistakeIn, secretsIn } from './paste-mistakes.ts';
import { secretTexts } from './texts.ts';

export const TITEN_KEY: Secret = { file: 'titen.key', variable: 'CARAKA_TITEN_API_KEY' };

/** Every token and key that the user gives Caraka. */
export const allSecrets = (channels: ChannelManifest[]) => [
  ...channels.flatMap(({ secrets }) => Object.values(secrets)),
  TITEN_KEY,
];

/** The secret as it was saved, and the variable or file that it is in. */
export function findSecret(home: Home, { file: name, variable }: Secret) {
  const override = process.env[variable]?.trim();
  const file = join(home.secrets, name);
  const text = override || readText(file)?.trim();
  return text ? { text, source: override ? variable : file } : undefined;
}

/** Throws a SetupError if more than the secret was saved. */
export function readSecret(home: Home, secret: Secret) {
  const found = findSecret(home, secret);
  const mistake = found && pasteMistakeIn(found.text);
  if (mistake) throw new SetupError(`${found.source}: ${secretTexts[findLanguage(home)].pasteMistakes[mistake]}`);
  return found?.text;
}

export const keyFile = (home: Home) => join(home.secrets, 'approval.key');

/** The length of a key that Caraka makes. */
export const KEY_CHARS = 43;
/** 128 bits in base64. A key that the user made may be shorter than Caraka's, but not than this. */
const MIN_KEY_CHARS = 22;

export const damagedKey = (home: Home) => new SetupError(secretTexts[findLanguage(home)].damagedKey(keyFile(home)));

export function ensureKey(home: Home) {
  // Services start together, and all of them must end up with the winner's key.
  if (!existsSync(keyFile(home))) createOnce(keyFile(home), randomBytes(32).toString('base64url'));
}

/** Undefined if there is none yet. Throws a SetupError if the file holds no whole key. */
export function readKey(home: Home) {
  const key = readText(keyFile(home))?.trim();
  if (key !== undefined && (key.length < MIN_KEY_CHARS || pasteMistakeIn(key))) throw damagedKey(home);
  return key;
}

/** The key from which those for frames, choices, stored prompts and the audit chain are derived. */
export function masterKey(home: Home) {
  ensureKey(home);
  const key = readKey(home);
  // A link that leads nowhere.
  if (key === undefined) throw damagedKey(home);
  return Buffer.from(key);
}

export const deriveKey = (master: Buffer, purpose: string) => createHmac('sha256', master).update(purpose).digest();

/** Every secret that Caraka holds, for the scrubber. It makes no key and refuses nothing. */
export function knownSecrets(home: Home, channels: ChannelManifest[]) {
  const key = readText(keyFile(home))?.trim() ?? '';
  const tokens = allSecrets(channels).flatMap((secret) => findSecret(home, secret)?.text ?? []);
  return [...(key.length < MIN_KEY_CHARS ? [] : [key]), ...tokens].flatMap(secretsIn);
}

/** A scrubber that knows Caraka's own secrets, and the look of every channel's tokens. */
export const scrubberFor = (home: Home, channels: ChannelManifest[]) =>
  createScrubber(
    knownSecrets(home, channels),
    channels.flatMap(({ tokenShapes }) => tokenShapes),
  );
