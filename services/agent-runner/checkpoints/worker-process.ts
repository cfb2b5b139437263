// The runner's handle on the process that does one checkout's checkpoint work. A separate process keeps the runner's
// event loop free, and stops one checkout from delaying another. The process can safely be killed at any point, so a
// job is cancelled by killing it.

import { type ChildProcess, spawn } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { getPriority, setPriority } from 'node:os';
import { join } from 'node:path';
import { setImmediate as yieldToEventLoop } from 'node:timers/promises';
import { messageOf } from '../../../shared/base/errors.ts';
import { packageRoot } from '../../../shared/base/home.ts';
import { killGroup } from '../../../shared/base/process.ts';
import { withoutCarakaVariables } from '../../../shared/runtime/environment.ts';
import type { WorkerSetup } from './layout.ts';
import { type Failure, failure, type Jobs, type Reply } from './results.ts';

/**
 * Workers run at a lower CPU priority than the bridge, but not at the lowest: on a busy machine, that would delay the
 * checkpoint that a turn's first write waits for.
 */
const WORKER_NICENESS = 10;
const JOB_TIMEOUT_MS = 300_000;

export type JobResult<Name extends keyof Jobs> = Awaited<ReturnType<Jobs[Name]>> | Failure;

export class WorkerProcess {
  private child?: ChildProcess;
  private queue: Promise<unknown> = Promise.resolve();
  private idleTimer?: NodeJS.Timeout;
  private tidyAbortController?: AbortController;
  private isClosed = false;

  constructor(private readonly setup: WorkerSetup) {}

  /** Runs a job after all earlier ones. Never rejects. If `signal` aborts, cancels the job and resolves at once. */
  run<Name extends keyof Jobs>(name: Name, args: Parameters<Jobs[Name]>, signal?: AbortSignal) {
    return new Promise<JobResult<Name>>((resolve) => {
      const giveUp = () => resolve(failure('stopped'));
      signal?.addEventListener('abort', giveUp);
      this.enqueue(async () => {
        // Let the caller send its prompt first, since starting a process blocks the event loop.
        if (!this.child) await yieldToEventLoop();
        if (signal?.aborted || this.isClosed) return giveUp();
        const result = await this.send(name, args, signal).catch((error) => failure('error', messageOf(error)));
        resolve(result as JobResult<Name>);
      }).finally(() => signal?.removeEventListener('abort', giveUp));
    });
  }

  /** Runs `action` after all earlier jobs, and before any later one. */
  enqueue(action: () => Promise<void>) {
    this.tidyAbortController?.abort();
    const actionPromise = this.queue.then(action);
    this.queue = actionPromise.catch(() => {});
    return actionPromise;
  }

  /** Restarts the wait after which an idle process is ended. */
  keepAlive() {
    this.idleTimer?.refresh();
  }

  /** Ends the process, and the git commands that it started. The next job starts another. */
  async kill() {
    const { child } = this;
    this.child = undefined;
    if (!child?.pid) return;
    const exitPromise = new Promise((resolve) => child.once('exit', resolve));
    killGroup(child.pid);
    await exitPromise;
  }

  close() {
    this.isClosed = true;
    clearTimeout(this.idleTimer);
    return this.kill();
  }

  private start() {
    const program = join(packageRoot(), 'dist', 'checkpoints.cjs');
    const child = spawn(process.execPath, [program, JSON.stringify(this.setup)], {
      cwd: '/',
      env: withoutCarakaVariables(process.env),
      stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
      serialization: 'advanced',
      detached: true,
    });
    if (child.pid) lowerPriority(child.pid);
    const forgetChild = () => {
      if (this.child === child) this.child = undefined;
    };
    return child.on('exit', forgetChild).on('error', forgetChild);
  }

  private async send(name: keyof Jobs, args: unknown[], signal?: AbortSignal) {
    clearTimeout(this.idleTimer);
    // A worker that was started only to warm up gets the short idle timeout, since no turn may follow.
    const isOnlyWarmUp = !this.child && name === 'warm';
    this.child ??= this.start();
    const { answer, isLarge } = await this.sendAndAwaitReply(this.child, { name, args }, signal);
    const idleMs = this.setup.limits.workerIdleMs[isLarge && !isOnlyWarmUp ? 'large' : 'small'];
    this.idleTimer = setTimeout(() => this.retire(), idleMs).unref();
    return answer;
  }

  private sendAndAwaitReply(child: ChildProcess, job: object, signal?: AbortSignal) {
    return new Promise<Reply>((resolve) => {
      function finish(reply: Reply) {
        clearTimeout(timer);
        signal?.removeEventListener('abort', onAbort);
        child.off('message', finish).off('exit', onExit).off('error', onExit);
        resolve(reply);
      }
      const cancel = (reason: Failure['reason']) => {
        void this.kill();
        finish({ answer: failure(reason) });
      };
      const onAbort = () => cancel('stopped');
      const onExit = (cause: unknown) =>
        finish({ answer: failure('error', `the checkpoint process ended (${cause ?? 'killed'})`) });
      const timer = setTimeout(cancel, JOB_TIMEOUT_MS, 'too-slow');
      signal?.addEventListener('abort', onAbort);
      child.on('message', finish).on('exit', onExit).on('error', onExit);
      child.send(job);
    });
  }

  /** Has the idle process tidy its store, and then ends it. A new job cuts the tidying short. */
  private retire() {
    this.idleTimer = undefined;
    const tidyAbortController = new AbortController();
    void this.enqueue(async () => {
      if (this.child && !tidyAbortController.signal.aborted)
        await this.sendAndAwaitReply(this.child, { name: 'tidy', args: [] }, tidyAbortController.signal);
      await this.kill();
    });
    this.tidyAbortController = tidyAbortController;
  }
}

/**
 * Lowers a worker's CPU priority. The runner does it right after the spawn, since on Linux the worker could lower only
 * one of its own threads.
 */
function lowerPriority(pid: number) {
  try {
    setPriority(pid, Math.max(getPriority(), WORKER_NICENESS));
    // Linux may divide the CPU among process sessions (autogroups) first, ignoring each process's priority. A worker
    // has its own session, so lower that session's priority too.
    writeFileSync(`/proc/${pid}/autogroup`, `${WORKER_NICENESS}`);
  } catch {
    // The process has already ended, or this system does not group processes by session.
  }
}
