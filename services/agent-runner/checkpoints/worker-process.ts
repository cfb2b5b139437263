// The runner's handle on the process that does one checkout's checkpoint work. Scanning there keeps the runner's event
// loop free, and one checkout from delaying another. The work survives a kill at any point, so a kill is how it is
// cancelled.
import { type ChildProcess, spawn } from 'node:child_process';
import { join } from 'node:path';
import { setImmediate as yieldToEventLoop } from 'node:timers/promises';
import { messageOf } from '../../../shared/base/errors.ts';
import { packageRoot } from '../../../shared/base/home.ts';
import { withoutCarakaVariables } from '../../../shared/runtime/environment.ts';
import type { WorkerSetup } from './layout.ts';
import { type Failure, failure, type Jobs, type Reply } from './results.ts';

/** How long the process waits for another job, by the checkout's size. It holds memory, but a new one takes time. */
const IDLE_MS = { small: 15_000, large: 300_000 };
const JOB_TIMEOUT_MS = 300_000;

export type JobResult<Name extends keyof Jobs> = Awaited<ReturnType<Jobs[Name]>> | Failure;

export class WorkerProcess {
  private child?: ChildProcess;
  private queue: Promise<unknown> = Promise.resolve();
  private idleTimer?: NodeJS.Timeout;
  private isClosed = false;

  constructor(private readonly setup: WorkerSetup) {}

  /** Runs a job after all earlier ones. Never rejects. `signal` ends the wait at once, and the job if it has started. */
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
    const finished = this.queue.then(action);
    this.queue = finished.catch(() => {});
    return finished;
  }

  /** Ends the process, and the git commands that it started. The next job starts another. */
  async kill() {
    const { child } = this;
    this.child = undefined;
    if (!child?.pid) return;
    const exited = new Promise((resolve) => child.once('exit', resolve));
    killGroup(child.pid);
    await exited;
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
    const forget = () => {
      if (this.child === child) this.child = undefined;
    };
    return child.on('exit', forget).on('error', forget);
  }

  private async send(name: keyof Jobs, args: unknown[], signal?: AbortSignal) {
    clearTimeout(this.idleTimer);
    // No turn need follow a warm-up, so it must not leave a process in an idle bridge.
    const isOneOff = !this.child && name === 'warm';
    this.child ??= this.start();
    const { answer, isLarge } = await this.exchange(this.child, { name, args }, signal);
    const idleMs = isOneOff ? 0 : IDLE_MS[isLarge ? 'large' : 'small'];
    this.idleTimer = setTimeout(() => this.release(), idleMs).unref();
    return answer;
  }

  private exchange(child: ChildProcess, job: object, signal?: AbortSignal) {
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

  /** Lets the process finish its upkeep and exit. */
  private release() {
    if (this.child?.connected) this.child.disconnect();
    this.child = undefined;
  }
}

export function killGroup(pid: number) {
  try {
    process.kill(-pid, 'SIGKILL');
  } catch {
    // The process has already ended.
  }
}
