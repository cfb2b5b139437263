// Reads a fork for the review page, as its card showed it.
import type { OrderOf, OutgoingResult } from '../../../../shared/wire/messages.ts';
import type { Runner } from '../../feature.ts';
import { openScratch } from '../../git/scratch.ts';
import { readChange } from '../../outbound/reading.ts';
import type { RecentChanges } from '../../outbound/recent-changes.ts';
import { findFork } from '../../workspaces/find.ts';
import { inspectInScratch } from './review.ts';
import { forkTexts } from './texts.ts';

export async function readForkChange(
  { service, secrets }: Runner,
  recentForks: RecentChanges,
  { workspace, digest, paths }: OrderOf<'change.read'>,
): Promise<OutgoingResult<'change.read'>> {
  const fork = findFork(service, workspace);
  const key = `${digest} ${workspace}`;
  // The list is always read afresh, so that a person who opens the page learns if the card is out of date.
  const recentFork = paths && recentForks.find(key);
  if (recentFork) return readChange(service, recentFork, paths);

  const scratch = openScratch(service.home);
  // A folder that cannot be removed now is removed when the runner next starts.
  const release = () => scratch.remove().catch(() => {});
  const [changeSet] = await Promise.all([inspectInScratch(service, fork, scratch), secrets.search(workspace)]).catch(
    (error) => {
      void release();
      throw error;
    },
  );
  if (changeSet.digest !== digest) {
    void release();
    return { type: 'outdated', text: forkTexts[service.config.language].outdated };
  }
  const repositories = [changeSet.worktree, ...changeSet.submodules.map(({ repository }) => repository)];
  const stores = repositories.map((repository) => scratch.gitFor(repository));
  return readChange(service, recentForks.keep(key, { folder: fork.top, changeSet, stores }, release), paths);
}
