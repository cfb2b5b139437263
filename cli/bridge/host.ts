// The host is the process that runs pm2 for a home. pm2 runs in one of its threads rather than as a daemon, which saves
// a process and makes the services stop if the host is killed.

import { once } from 'node:events';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { MessageChannel, Worker } from 'node:worker_threads';
import { CHANNELS } from '../../services/channels.ts';
import { packageRoot } from '../../shared/base/home.ts';
import type { Context } from '../../shared/cli-kit/verb.ts';
import { removeSavedEnvironment } from '../../shared/runtime/environment.ts';
import { type Log, openLog } from '../../shared/runtime/log.ts';
import { learnNewSecrets } from '../../shared/runtime/new-secrets.ts';
import { parseReport } from '../../shared/runtime/report.ts';
import type { Status } from '../../shared/runtime/status.ts';
import { scrubberFor } from '../../shared/secrets/secrets.ts';
import { claimHome } from './claim.ts';
import { pm2Commands } from './pm2.ts';
import { type Pm2Call, pm2Environment } from './pm2-api.ts';
import type { ThreadEvent, ThreadRequest } from './pm2-thread.ts';

interface ServiceWatcher {
  onStatus(status: Omit<Status, 'pid'>): void;
  /** Receives a service's standard error. A service writes there only if it cannot load, or Node itself fails. */
  onOutput(service: string, text: string): void;
}

function startPm2Thread(pm2Home: string) {
  mkdirSync(pm2Home, { recursive: true, mode: 0o700 });
  // Turn off pm2's collection of system metrics, as `pm2 set pm2:sysmonit false` would.
  writeFileSync(join(pm2Home, 'module_conf.json'), JSON.stringify({ pm2: { sysmonit: 'false' } }));
  const thread = new Worker(join(packageRoot(), 'dist', 'pm2-thread.cjs'), {
    env: { PATH: process.env.PATH, ...pm2Environment(pm2Home) },
    stdout: true,
    stderr: true,
    // Keep the thread's heap small, since pm2 is idle nearly all the time.
    resourceLimits: { maxYoungGenerationSizeMb: 1 },
  });
  // Exit if the pm2 thread ends, since nothing would supervise the services.
  return thread.on('exit', (code) => process.exit(code));
}

function logOutput(thread: Worker, log: Log) {
  createInterface(thread.stderr).on('line', (line) => log.error(line));
  createInterface(thread.stdout).on('line', (line) => {
    // Drop pm2's "failed to kill" line, which it repeats every few milliseconds while a process is exiting.
    if (!line.includes('failed to kill')) log.info(line);
  });
}

const createThreadPm2Caller =
  (thread: Worker): Pm2Call =>
  async (method, ...args) => {
    const { port1: replies, port2: replyTo } = new MessageChannel();
    thread.postMessage({ method, args, replyTo } satisfies ThreadRequest, [replyTo]);
    const [{ result, error }] = await once(replies, 'message');
    replies.close();
    if (error) throw error;
    return result;
  };

/** Starts the services, and returns the function that stops them. */
export async function hostServices(context: Context, services: string[], watcher?: ServiceWatcher) {
  const { home } = context;
  claimHome(context);
  process.on('exit', () => {
    removeSavedEnvironment(home);
    rmSync(home.pm2, { recursive: true, force: true });
  });
  const thread = startPm2Thread(home.pm2);
  const scrubber = scrubberFor(home, CHANNELS);
  const log = openLog(home, 'pm2', scrubber);
  learnNewSecrets({ home, channels: CHANNELS, scrubber, log });
  logOutput(thread, log);
  thread.on('message', (event: ThreadEvent) => {
    if (event.type === 'status') {
      watcher?.onStatus(event.status);
    } else if (event.type === 'stdout') {
      // A confined channel has no connection to pm2, so it prints its status.
      for (const report of event.text.split('\n').flatMap((line) => parseReport(line) ?? []))
        watcher?.onStatus({ ...report, name: event.service });
    } else {
      log.error('printed', { by: event.service, text: event.text });
      watcher?.onOutput(event.service, scrubber.scrub(event.text));
    }
  });

  const pm2 = pm2Commands(home, createThreadPm2Caller(thread));
  await pm2.start(services);
  return pm2.stop;
}

/** Resolves on Ctrl-C, on a stop by a service manager or `caraka stop`, and when the terminal is closed. */
export const waitForStopSignal = () =>
  new Promise<void>((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => resolve());
  });
