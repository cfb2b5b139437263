import { restoreIfDeleted } from '../../../../shared/base/run-folder.ts';
import { appliedConfigFile } from '../../../../shared/config/applied.ts';
import type { Service } from '../../../../shared/runtime/service.ts';
import { sharedPathOf, shareWithChannels } from '../../../../shared/runtime/shared-files.ts';
import { handOutStorageKeys } from '../../../../shared/secrets/storage-key.ts';

/**
 * Gives the channels what they cannot fetch themselves: their storage keys and, for those that are confined, a way to
 * the socket. Returns a function that stops restoring that way when it is deleted.
 */
export function provideForChannels({ home, channels, log }: Service) {
  const shareSocket = () => shareWithChannels(home, home.socketFile);
  // A full disk must not keep the gateway from starting.
  for (const step of [shareSocket, () => handOutStorageKeys(home, channels)])
    try {
      step();
    } catch (error) {
      log.error('channels not provided for', { error });
    }
  return restoreIfDeleted(home, {
    path: sharedPathOf(home, home.socketFile),
    restore() {
      shareWithChannels(home, appliedConfigFile(home));
      shareSocket();
    },
  });
}
