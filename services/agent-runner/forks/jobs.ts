// The orders about forks. Those of one workspace go one at a time, so each merge sees the one before it.
import { mainOf } from '../../../shared/base/forks.ts';
import { shorten } from '../../../shared/markdown/write.ts';
import { isOutOfRoom } from '../../../shared/wire/spool.ts';
import { forkTexts } from './texts.ts';
import type { Order, ResultOf } from '../../../shared/wire/messages.ts';
import type { Of } from '../../../shared/wire/values.ts';
import { Problem } from '../agents/problem.ts';
import { findFork } from '../agents/site.ts';
import type { Runner } from '../runner.ts';
import { GitError } from '../workspace/git.ts';
import { removeFork } from './ended.ts';
import { mergedAlready, mergeFork } from './merge.ts';
import { diffFork, inspectFork, reviewOf } from './review.ts';
import { finishMerge } from './rollback.ts';
import { createFork } from './worktree.ts';

type Job = Of<Order, `fork.${string}` | 'diff'>;

/** Git gives no cause when it cannot write a file of the checkout. */
const OUT_OF_ROOM = /No space left|quota exceeded|out of diskspace|unable to write|couldn't write/i;

const latest = new Map<string, Promise<unknown>>();

async function settle({ workspace, digest, merge }: Of<Order, 'fork.settle'>, runner: Runner): Promise<ResultOf> {
  const { service, runs, pool } = runner;
  // Whatever it left running would go on changing the files.
  await pool.end(workspace);
  const fork = findFork(service, workspace);
  // An earlier runner may have been killed in mid-merge.
  await finishMerge(service, fork);
  const found = await inspectFork(service, fork, { keep: Boolean(merge) });
  let commit = await mergedAlready(fork, found);
  if (!commit && found.digest !== digest) return reviewOf(service, found);
  if (merge) commit ??= await mergeFork(service, fork, found, merge, () => runs.runsIn(mainOf(workspace)).length > 0);
  return commit ? { type: 'merged', commit, into: found.into } : { type: 'done' };
}

async function work(job: Job, runner: Runner): Promise<ResultOf> {
  const { service, runs, pool } = runner;
  const { workspace } = job;
  switch (job.type) {
    case 'diff':
      return diffFork(service, findFork(service, workspace), job.against);
    case 'fork.review':
      return reviewOf(service, await inspectFork(service, findFork(service, workspace)));
    case 'fork.settle':
      return settle(job, runner);
    case 'fork.open':
      await createFork(service, workspace);
      return { type: 'done' };
    case 'fork.remove':
      runs.cancelIn(workspace);
      await pool.end(workspace);
      await removeFork(service, workspace);
      return { type: 'done' };
  }
}

export function doForkJob(job: Job, runner: Runner) {
  const { config, scrubber } = runner.service;
  const slug = mainOf(job.workspace);
  const next = () => work(job, runner);
  const result = (latest.get(slug) ?? Promise.resolve()).then(next, next);
  latest.set(slug, result);
  return result.catch((error) => {
    const texts = forkTexts[config.language];
    if (isOutOfRoom(error) || (error instanceof GitError && OUT_OF_ROOM.test(error.message)))
      throw new Problem(job.type === 'fork.settle' && job.merge ? texts.notMerged(texts.diskFull) : texts.diskFull);
    if (!(error instanceof GitError)) throw error;
    throw new Problem(texts.gitFailed(shorten(scrubber.scrub(error.message || error.reason), 400)));
  });
}
