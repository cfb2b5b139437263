// What merging a fork would bring: its files as they are now, against the last commit that it shares with main.
import { branchOf } from '../../../shared/forks.ts';
import type { Service } from '../../../shared/service.ts';
import { toLongText } from '../../../shared/spool.ts';
import { forkTexts } from '../../../shared/texts/forks.ts';
import type { Result } from '../../../shared/wire/frames.ts';
import { Problem } from '../agents/problem.ts';
import { makeVisible } from '../cards/visible.ts';
import { describeChanges, diffResult } from '../workspace/diff.ts';
import { lineOf, openRepository, openWorktree } from '../workspace/git.ts';
import { openScratch } from '../workspace/scratch.ts';
import { compareTrees, listChanges, snapshot } from '../workspace/snapshot.ts';
import type { Fork } from './record.ts';

export type Inspection = Awaited<ReturnType<typeof inspectFork>>;

/** With `keep`, the tree's objects go into the repository, for a commit. */
export async function inspectFork({ config }: Service, fork: Fork, { keep = false } = {}) {
  const [main, own] = await Promise.all([openRepository(fork.main), openWorktree(fork)]);
  if (!main || main.prefix) throw new Problem(forkTexts[config.language].noMain(fork.main));
  const [head, into] = await Promise.all([
    main.git(['rev-parse', '--verify', 'HEAD^{commit}']).then(lineOf),
    main.git(['branch', '--show-current']).then(lineOf),
  ]);
  // Wherever the agent points its branch, this is a commit of main's, and the diff from it is shown.
  const base = lineOf(await main.git(['merge-base', head, `refs/heads/${branchOf(fork.key)}`]));
  const scratch = openScratch();
  try {
    const git = scratch.over(own, { keep });
    const { tree, skipped } = await snapshot(own, git);
    const [changes, patch] = await Promise.all([
      listChanges(git, base, tree),
      compareTrees(git, base, tree, '--patch'),
    ]);
    return { main, own, head, into, base, tree, skipped, changes, patch, digest: `${tree} ${base} ${into}` };
  } finally {
    await scratch.remove();
  }
}

/** The card's content. */
export function reviewOf(service: Service, found: Inspection): Result {
  const { text, patch } = describeChanges(service, found.own.folder, found);
  return {
    type: 'review',
    text,
    patch: toLongText(service.home, makeVisible(patch.toString())),
    digest: found.digest,
    into: service.scrubber.scrub(found.into),
    empty: !found.changes.length && !found.skipped.length,
  };
}

/** For `/diff`, which in a fork also shows what its agent has committed. */
export const diffFork = async (service: Service, fork: Fork) =>
  diffResult(service, fork.top, await inspectFork(service, fork));
