import { type FSWatcher, watch } from 'node:fs';
import type { Home } from '../base/home.ts';
import type { ChannelManifest } from '../config/manifest.ts';
import type { Scrubber } from '../scrub/scrubber.ts';
import { listPeerFolders, peersFolder } from '../secrets/peers.ts';
import { knownSecrets, type SecretScope } from '../secrets/secrets.ts';
import type { Log } from './log.ts';

/** Teaches a long-lived scrubber each secret that is saved from now on, such as the token of a channel being added. */
export function learnNewSecrets(
  { home, channels, scrubber, log }: { home: Home; channels: ChannelManifest[]; scrubber: Scrubber; log: Log },
  scope: SecretScope = 'all',
) {
  const warn = (error: unknown) => log.warn('new secrets not learned', { error });
  const watchers = new Map<string, FSWatcher>();

  function watchFolder(folder: string) {
    function onChange() {
      // The change may be that the folder was deleted and made again, which its watcher does not survive.
      watchers.get(folder)?.close();
      watchers.delete(folder);
      watchAndLearn();
    }
    try {
      if (!watchers.has(folder)) watchers.set(folder, watch(folder, { persistent: false }, onChange).on('error', warn));
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ENOENT') warn(error);
    }
  }

  /** Watches before it reads, so that a secret which is saved in between is not missed. */
  function watchAndLearn() {
    watchFolder(home.secrets);
    if (scope === 'all') {
      watchFolder(peersFolder(home));
      for (const folder of listPeerFolders(home)) watchFolder(folder);
    }
    try {
      scrubber.learn(knownSecrets(home, channels, scope));
    } catch (error) {
      warn(error);
    }
  }
  watchAndLearn();
}
