import { watch } from 'node:fs';
import type { Home } from '../base/home.ts';
import type { ChannelManifest } from '../config/manifest.ts';
import type { Scrubber } from '../scrub/scrubber.ts';
import { knownSecrets } from '../secrets/secrets.ts';
import type { Log } from './log.ts';

/** Teaches a long-lived scrubber each secret that is saved from now on, such as the token of a channel being added. */
export function learnNewSecrets(home: Home, channels: ChannelManifest[], scrubber: Scrubber, log: Log) {
  const warn = (error: unknown) => log.warn('new secrets not learned', { error });
  function learn() {
    try {
      scrubber.learn(knownSecrets(home, channels));
    } catch (error) {
      warn(error);
    }
  }
  try {
    watch(home.secrets, { persistent: false }, learn).on('error', warn);
  } catch (error) {
    warn(error);
  }
}
