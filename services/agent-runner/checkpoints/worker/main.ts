/**
 * Checkpoint worker: takes one checkout's checkpoints and undoes its turns, one job at a time, for the runner. It
 * distrusts everything in the checkout, `.git` included. A kill costs only the job in flight: an undo is finished from
 * its journal by the next worker.
 */
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../../../shared/base/errors.ts';
import { ensureFolder, readJsonFile, writeAtomically } from '../../../../shared/base/files.ts';
import { currentProcessStamp, isAlive, killGroup, type ProcessStamp } from '../../../../shared/base/process.ts';
import { GitError } from '../../git/git.ts';
import type { WorkerSetup } from '../layout.ts';
import { CheckpointError, failure, type Jobs, type Reply } from '../results.ts';
import { CheckoutJobs } from './jobs.ts';

const FAILURE_REASON_BY_GIT_REASON = {
  missing: 'no-git',
  'too-large': 'too-large',
  'too-slow': 'too-slow',
  refused: 'error',
} as const;

function failureOf(error: unknown) {
  const detail = messageOf(error);
  if (error instanceof CheckpointError) return failure(error.reason, detail);
  if (/ENOSPC|EDQUOT|No space left|quota exceeded/.test(detail)) return failure('no-space', detail);
  return failure(error instanceof GitError ? FAILURE_REASON_BY_GIT_REASON[error.reason] : 'error', detail);
}

/** Kills any earlier worker that still uses the checkpoint folder, such as a crashed runner's, and takes its place. */
async function takeOverFolder(setup: WorkerSetup) {
  ensureFolder(dirname(setup.folder));
  ensureFolder(setup.folder);
  const ownerFile = join(setup.folder, 'worker.json');
  const previousWorker = readJsonFile<ProcessStamp>(ownerFile);
  while (previousWorker && previousWorker.pid !== process.pid && isAlive(previousWorker)) {
    killGroup(previousWorker.pid);
    await sleep(5);
  }
  writeAtomically(ownerFile, JSON.stringify(currentProcessStamp()), { flush: false });
  return new CheckoutJobs(setup);
}

/** Ends this process and the git commands that it started. */
const exit = () => killGroup(process.pid);

function serve(setup: WorkerSetup) {
  let jobs: CheckoutJobs | undefined;
  let queue = Promise.resolve();

  async function runJob(name: keyof Jobs, args: unknown[]) {
    // Exit if the runner has died: a job that it sent earlier can still arrive.
    if (process.ppid !== setup.runnerPid) exit();
    // Somebody may have deleted the checkpoints to free space.
    if (!jobs || !existsSync(setup.folder)) jobs = await takeOverFolder(setup);
    await jobs.resumeUndo();
    return Reflect.apply(jobs[name], jobs, args);
  }

  const reply = (answer: unknown) =>
    new Promise((resolve) => process.send?.({ answer, isLarge: jobs?.isLarge } satisfies Reply, resolve));

  process.on('message', ({ name, args }: { name: keyof Jobs; args: unknown[] }) => {
    queue = queue
      .then(async () => {
        await reply(await runJob(name, args).catch(failureOf));
        // Refresh the stat index now, because the worker is likely to be idle while the agent's turn runs.
        if (name === 'warm' || name === 'begin') jobs?.refreshStatIndex();
      })
      // Ignore errors: a failed refresh of the stat index only makes scans slower.
      .catch(() => {});
  });
  process.on('disconnect', exit);
}

serve(JSON.parse(process.argv[2] ?? ''));
