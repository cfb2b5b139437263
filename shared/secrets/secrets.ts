import { createHmac, randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { SetupError } from '../base/errors.ts';
import { createOnce, readJsonFile, readText } from '../base/files.ts';
import type { Home } from '../base/home.ts';
import { findLanguage } from '../config/find-language.ts';
import { type ChannelManifest, type Secret, serviceOf } from '../config/manifest.ts';
import { createScrubber } from '../scrub/scrubber.ts';
import { pasteMistakeIn, stringsToScrub } from './paste-mistakes.ts';
import { ENROLMENT_FILE, listPeerFolders } from './peers.ts';
import { secretTexts } from './texts.ts';

export const TITEN_KEY: Secret = { file: 'titen.key', variable: 'CARAKA_TITEN_API_KEY' };

/** Every token and key that the user gives Caraka. */
export const allSecrets = (channels: ChannelManifest[]) => [
  ...channels.flatMap(({ secrets }) => Object.values(secrets)),
  TITEN_KEY,
];

/** The secrets that a process may read: its own, or all that are on its machine. */
export type SecretScope = Secret[] | 'all';

/**
 * The services that read only their own secrets, by name. The gateway and the runner are not among them: they scrub
 * every secret from what passes through them.
 */
export const ownSecretsByService = (channels: ChannelManifest[]) =>
  new Map<string, Secret[]>([
    ...channels.map((channel): [string, Secret[]] => [serviceOf(channel), Object.values(channel.secrets)]),
    ['titen', [TITEN_KEY]],
    ['dashboard', []],
    ['review', []],
  ]);

/** The secret's text as it was saved, and the variable or file that it came from. */
export function findSecret(home: Home, { file: fileName, variable }: Secret) {
  const environmentValue = process.env[variable]?.trim();
  const file = join(home.secrets, fileName);
  const text = environmentValue || readText(file)?.trim();
  return text ? { text, source: environmentValue ? variable : file } : undefined;
}

/** Reads a secret. Throws a SetupError if it was pasted with something extra, such as quotes. */
export function readSecret(home: Home, secret: Secret) {
  const savedSecret = findSecret(home, secret);
  const mistake = savedSecret && pasteMistakeIn(savedSecret.text);
  if (mistake) throw new SetupError(`${savedSecret.source}: ${secretTexts[findLanguage(home)].pasteMistakes[mistake]}`);
  return savedSecret?.text;
}

export const keyFile = (home: Home) => join(home.secrets, 'approval.key');

/** The length of a key that Caraka makes. */
export const GENERATED_KEY_CHARS = 43;
/** The shortest key accepted: 128 bits in base64. A key that the user made may be shorter than Caraka's own. */
const MIN_KEY_CHARS = 22;

export const damagedKeyError = (home: Home) =>
  new SetupError(secretTexts[findLanguage(home)].damagedKey(keyFile(home)));

export function ensureKey(home: Home) {
  // The gateway and a command may race to create the key. `createOnce` lets only the first succeed.
  if (!existsSync(keyFile(home))) createOnce(keyFile(home), randomBytes(32).toString('base64url'));
}

/** Reads approval.key, or returns undefined if there is none yet. Throws a SetupError if the file is damaged. */
export function readKey(home: Home) {
  const key = readText(keyFile(home))?.trim();
  if (key !== undefined && (key.length < MIN_KEY_CHARS || pasteMistakeIn(key))) throw damagedKeyError(home);
  return key;
}

/** The master key, from which the keys for frames, buttons, sealed values and the audit chain are derived. */
export function masterKey(home: Home) {
  ensureKey(home);
  const key = readKey(home);
  // `ensureKey` does not replace a broken symbolic link, so the key can still be missing here.
  if (key === undefined) throw damagedKeyError(home);
  return Buffer.from(key);
}

export const deriveKey = (masterKeyBytes: Buffer, purpose: string) =>
  createHmac('sha256', masterKeyBytes).update(purpose).digest();

function keysOnThisMachine(home: Home) {
  const peerKeys = listPeerFolders(home).map(
    (folder) => readJsonFile<{ secretKey?: unknown }>(join(folder, ENROLMENT_FILE))?.secretKey,
  );
  return [readText(keyFile(home))?.trim(), ...peerKeys].flatMap((key) =>
    typeof key === 'string' && key.length >= MIN_KEY_CHARS ? key : [],
  );
}

/** The secrets in `scope`, for the scrubber. Unlike `masterKey` and `readSecret`, it creates and validates nothing. */
export function knownSecrets(home: Home, channels: ChannelManifest[], scope: SecretScope = 'all') {
  const [keys, secrets] = scope === 'all' ? [keysOnThisMachine(home), allSecrets(channels)] : [[], scope];
  const tokens = secrets.flatMap((secret) => findSecret(home, secret)?.text ?? []);
  return [...keys, ...tokens].flatMap(stringsToScrub);
}

/** A scrubber that knows the secrets in `scope`, and the patterns of every channel's tokens. */
export const scrubberFor = (home: Home, channels: ChannelManifest[], scope?: SecretScope) =>
  createScrubber(
    knownSecrets(home, channels, scope),
    channels.flatMap(({ tokenShapes }) => tokenShapes),
  );
