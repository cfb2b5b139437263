// Forks: creates, reviews, merges and removes the git worktree in which a forked task runs.
import { resolve } from 'node:path';
import { isDiskFull } from '../../../../shared/base/files.ts';
import { isFork, mainWorkspaceOf } from '../../../../shared/base/forks.ts';
import { shorten } from '../../../../shared/markdown/write.ts';
import type { Service } from '../../../../shared/runtime/service.ts';
import type { Order, OutgoingResult } from '../../../../shared/wire/messages.ts';
import type { Of } from '../../../../shared/wire/values.ts';
import { Problem } from '../../base/problem.ts';
import type { Feature, Runner } from '../../feature.ts';
import { GitError } from '../../git/git.ts';
import { RecentChanges } from '../../outbound/recent-changes.ts';
import { findFork } from '../../workspaces/find.ts';
import { readFork } from '../../workspaces/fork-record.ts';
import { branchFork, findEarlierBranch } from './branch.ts';
import { clearEndedForksHourly, removeFork } from './ended.ts';
import { findEarlierMerge, mergeFork } from './merge.ts';
import { ResolvableProblem } from './obstacles.ts';
import { readForkChange } from './reading.ts';
import { buildReview, diffFork, inspectFork } from './review.ts';
import { cleanUpAfterMerge } from './rollback.ts';
import { forkTexts } from './texts.ts';
import { createFork } from './worktree.ts';

type ForkJob = Of<Order, `fork.${string}` | 'diff' | 'change.read'>;

/** Git does not always say why it cannot write a file, so any such failure is treated as a full disk. */
const DISK_FULL_MESSAGE = /No space left|quota exceeded|out of diskspace|unable to write|couldn't write/i;

/**
 * Carries out the decision on a fork's review card, and merges the fork or makes its branch if that was chosen. If the
 * fork has changed since the review, returns a new review instead.
 */
async function settleFork(
  { workspace, digest, merge, branch }: Of<Order, 'fork.settle'>,
  runner: Runner,
): Promise<OutgoingResult<'fork.settle'>> {
  const { service, runs, pool, changes } = runner;
  // End the fork's agent first, because its background processes could go on changing the files.
  await pool.end(workspace);
  // Wait until the main workspace's last turn is recorded, or the merge would count as that turn's work.
  await changes.flush(mainWorkspaceOf(workspace));
  const fork = findFork(service, workspace);
  // First roll back any merge that an earlier runner left unfinished when it was killed.
  await cleanUpAfterMerge(service, fork);
  const inspection = await inspectFork(service, fork, { keep: Boolean(merge ?? branch) });
  const { into } = inspection;
  const [earlierMerge, earlierBranch] = await Promise.all([
    findEarlierMerge(fork, inspection),
    findEarlierBranch(fork, inspection),
  ]);
  if (earlierMerge) return { type: 'merged', commit: earlierMerge, into };
  if (earlierBranch) return { type: 'branched', ...earlierBranch };
  if (inspection.digest !== digest) return buildReview(service, inspection);
  const isMainBusy = () => runs.runsIn(mainWorkspaceOf(workspace)).length > 0;
  // The message may be the user's own task, and the gateway does not know the workspace's secrets.
  const message = service.scrubber.scrub(merge ?? branch ?? '');
  try {
    if (merge) return { type: 'merged', commit: await mergeFork(service, fork, inspection, message, isMainBusy), into };
    return branch ? { type: 'branched', ...(await branchFork(service, fork, inspection, message)) } : { type: 'done' };
  } catch (error) {
    if (!(error instanceof ResolvableProblem)) throw error;
    return { type: 'blocked', text: error.message, task: error.task };
  }
}

/** Gives a git failure or a full disk a message for the chat. Any other error is returned unchanged. */
function toProblem({ config, scrubber }: Service, error: unknown) {
  const texts = forkTexts[config.language];
  if (isDiskFull(error) || (error instanceof GitError && DISK_FULL_MESSAGE.test(error.message)))
    return new Problem(texts.diskFull);
  if (!(error instanceof GitError)) return error;
  return new Problem(texts.gitFailed(shorten(scrubber.scrub(error.message || error.reason), 400)));
}

export const forks: Feature = (runner) => {
  const { service, runs, pool, secrets, checkpoints, gitJobs } = runner;
  void clearEndedForksHourly(service);
  const recentForks = new RecentChanges();

  /** Queues a job. All forks of a workspace share one queue, so that two merges never overlap. */
  function enqueue<Result>(job: ForkJob, work: () => Promise<Result>) {
    return gitJobs(mainWorkspaceOf(job.workspace), work).catch((error) => {
      throw toProblem(service, error);
    });
  }

  /**
   * Like `enqueue`, but first teaches the scrubber the fork's secrets. Any job that sends file contents to the chat
   * must use this or search by itself, or a secret could leak.
   */
  async function enqueueAfterSecretSearch<Result>(job: ForkJob, work: () => Promise<Result>) {
    await secrets.search(job.workspace);
    return enqueue(job, work);
  }

  return {
    'fork.open': (job) =>
      enqueue(job, async () => {
        await createFork(service, job.workspace);
        return { type: 'done' };
      }),
    'fork.review': (job) =>
      enqueueAfterSecretSearch(job, async () =>
        buildReview(service, await inspectFork(service, findFork(service, job.workspace))),
      ),
    'fork.settle': (job) => enqueueAfterSecretSearch(job, () => settleFork(job, runner)),
    'fork.remove': (job) =>
      enqueue(job, async () => {
        runs.cancelIn(job.workspace);
        await pool.end(job.workspace);
        const fork = readFork(service.home, job.workspace);
        if (fork) await checkpoints.remove({ path: resolve(fork.top, fork.prefix), fork });
        await removeFork(service, job.workspace);
        return { type: 'done' };
      }),
    'change.read'(job) {
      if (job.run) return undefined;
      return enqueue(job, () => readForkChange(runner, recentForks, job));
    },
    diff(job) {
      if (!isFork(job.workspace)) return undefined;
      return enqueueAfterSecretSearch(job, () => diffFork(service, findFork(service, job.workspace), job.against));
    },
  };
};
