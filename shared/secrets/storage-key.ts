// A channel that encrypts what it stores is handed a key for that alone, so it never needs approval.key.
import { existsSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { createOnce, readText } from '../base/files.ts';
import type { Home } from '../base/home.ts';
import { type ChannelManifest, serviceOf } from '../config/manifest.ts';
import { peerFolder } from './peers.ts';
import { deriveKey, masterKey } from './secrets.ts';

const POLL_MS = 50;

const storageKeyFile = (home: Home, channel: ChannelManifest) =>
  join(peerFolder(home, serviceOf(channel)), 'storage.key');

/** A key is never replaced, so what a channel has stored still opens after approval.key has changed. */
export function handOutStorageKeys(home: Home, channels: ChannelManifest[]) {
  for (const channel of channels) {
    const file = storageKeyFile(home, channel);
    if (!channel.storageKeyPurpose || existsSync(file)) continue;
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    createOnce(file, deriveKey(masterKey(home), channel.storageKeyPurpose).toString('base64url'));
  }
}

/** The gateway hands the key out as it starts, which may be after the channel has. */
export async function waitForStorageKey(home: Home, channel: ChannelManifest) {
  for (;;) {
    const key = readText(storageKeyFile(home, channel));
    if (key) return Buffer.from(key, 'base64url');
    await sleep(POLL_MS);
  }
}
