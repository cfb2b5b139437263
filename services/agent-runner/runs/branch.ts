import type { Service } from '../../../shared/runtime/service.ts';
import { sanitizeLine } from '../base/sanitize.ts';
import { readBytes } from '../checkpoints/files/disk.ts';
import { type Location, locate } from '../checkpoints/files/git-folders.ts';
import { decodePath } from '../git/snapshot.ts';
import type { Checkout } from '../workspaces/find.ts';

/** Returns a function that reads the checkout's current branch. It runs no git, since it is called for each preview. */
export function createBranchReader({ scrubber }: Service, checkout: Checkout) {
  let location: Location | undefined;
  return () => {
    location ??= locate(checkout);
    const [, branch] =
      /^ref: refs\/heads\/(.+)/.exec(location.git ? readBytes(`${location.git.gitDir}/HEAD`) : '') ?? [];
    return branch && sanitizeLine(scrubber, decodePath(branch));
  };
}
