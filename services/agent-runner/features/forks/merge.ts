// Merges a fork as one new commit. The merge is computed in git's object store, and only the final fast-forward touches
// the checkout.
import { join } from 'node:path';
import type { Service } from '../../../../shared/runtime/service.ts';
import { resolveInside } from '../../assess/paths.ts';
import { Problem } from '../../base/problem.ts';
import { type Git, GitError, outputText } from '../../git/git.ts';
import { decodePath, splitRecords } from '../../git/snapshot.ts';
import { type Fork, writeFork } from '../../workspaces/fork-record.ts';
import { createRefuser, refuseLossyCommit } from './obstacles.ts';
import type { Inspection } from './review.ts';
import { cleanUpAfterMerge, prepareRollback } from './rollback.ts';
import { forkTexts } from './texts.ts';

async function uncommittedPaths(git: Git) {
  const pathListings = [
    git(['diff-index', '--cached', '--name-only', '-z', 'HEAD', '--']),
    git(['ls-files', '-z', '-m']),
  ];
  return (await Promise.all(pathListings)).flatMap(splitRecords);
}

/** The fork's merge commit, if an earlier attempt already merged it. */
export async function findEarlierMerge({ merging: mergeCommit }: Fork, { main, head }: Inspection) {
  if (!mergeCommit) return undefined;
  // Git fails if the commit is not an ancestor of `head`.
  return main.git(['merge-base', '--is-ancestor', mergeCommit, head]).then(
    () => mergeCommit,
    () => undefined,
  );
}

/**
 * Returns the new commit, or throws a Problem that says what prevents the merge. After a failure, neither side has
 * changed.
 */
export async function mergeFork(
  service: Service,
  fork: Fork,
  inspection: Inspection,
  message: string,
  isMainBusy: () => boolean,
) {
  const { home, config } = service;
  const texts = forkTexts[config.language];
  const { main, head, into: targetBranch, base, tree } = inspection;
  const { git } = main;

  const refuseIfAnyPaths = createRefuser(service, inspection);

  const createCommit = async (treeId: string, parent: string) =>
    outputText(await git(['commit-tree', treeId, '-p', parent], { input: Buffer.from(message) }));

  async function mergeTrees(forkCommit: string) {
    try {
      return splitRecords(
        await git(['merge-tree', '--write-tree', '--name-only', '--no-messages', '-z', head, forkCommit]),
      )[0];
    } catch (error) {
      if (!(error instanceof GitError)) throw error;
      refuseIfAnyPaths('conflict', splitRecords(error.output).slice(1));
      throw /^usage:|--write-tree/.test(error.message) ? new Problem(texts.oldGit) : error;
    }
  }

  if (!targetBranch) throw new Problem(texts.detached);
  const paths = inspection.changes.flatMap((change) => change.paths);
  const isInCarakaHome = (path: string) => resolveInside(home.root, join(fork.main, decodePath(path)));
  await refuseLossyCommit(service, inspection, paths);
  refuseIfAnyPaths('home', resolveInside(home.root, fork.main) ? [] : paths.filter(isInCarakaHome));
  refuseIfAnyPaths('dirty', await uncommittedPaths(git));

  const reviewedCommit = await createCommit(tree, base);
  const mergeCommit = head === base ? reviewedCommit : await createCommit(`${await mergeTrees(reviewedCommit)}`, head);
  if (isMainBusy()) throw new Problem(texts.mainBusy);
  writeFork(home, { ...fork, merging: mergeCommit });
  await prepareRollback(home, fork, git, head, mergeCommit);
  // Force a plain fast-forward whatever the repository's config says, and never overwrite an ignored file. Git already
  // refuses to overwrite other untracked files.
  const flags = ['--no-overwrite-ignore', '--no-verify-signatures', '--no-autostash', '--no-squash', '--commit'];
  try {
    await git(['merge', '--quiet', '--no-stat', '--no-edit', ...flags, '--ff-only', mergeCommit]);
  } catch (error) {
    const blockingFiles = error instanceof GitError ? error.message.match(/(?<=^\t).+/gm) : undefined;
    refuseIfAnyPaths('untracked', blockingFiles?.map((name) => Buffer.from(name).toString('latin1')) ?? []);
    throw error;
  } finally {
    await cleanUpAfterMerge(service, fork);
  }
  return mergeCommit;
}
