// The host is the process that runs pm2 for a home. pm2 runs in one of its threads rather than as a daemon, which saves
// a process and makes the services stop if the host is killed.

import { on, once } from 'node:events';
import { mkdirSync, rmSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { createInterface } from 'node:readline';
import { MessageChannel, type Worker } from 'node:worker_threads';
import { CHANNELS } from '../../services/channels.ts';
import type { Context } from '../../shared/cli-kit/verb.ts';
import { removeSavedEnvironment } from '../../shared/runtime/environment.ts';
import { type Log, openLog } from '../../shared/runtime/log.ts';
import { learnNewSecrets } from '../../shared/runtime/new-secrets.ts';
import { parseReport } from '../../shared/runtime/report.ts';
import type { Status } from '../../shared/runtime/status.ts';
import { scrubberFor } from '../../shared/secrets/secrets.ts';
import { claimHome } from './claim.ts';
import { createPm2Thread } from './create-pm2-thread.ts';
import { pm2Commands } from './pm2.ts';
import type { Pm2Call } from './pm2-api.ts';
import type { ThreadEvent, ThreadRequest } from './pm2-thread.ts';

const GATEWAY_HEAD_START_MS = 300;

interface ServiceWatcher {
  onStatus(status: Omit<Status, 'pid'>): void;
  /** Receives a service's standard error. A service writes there only if it cannot load, or Node itself fails. */
  onOutput(service: string, text: string): void;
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

/** Resolves once the gateway has started or failed, or has had its time. */
async function waitForGateway(thread: Worker) {
  const events = on(thread, 'message', { signal: AbortSignal.timeout(GATEWAY_HEAD_START_MS) });
  try {
    for await (const [event] of events as AsyncIterable<[ThreadEvent]>)
      if (event.type === 'status' && event.status.name === 'gateway' && event.status.state !== 'starting') return;
  } catch {
    // The time is up.
  }
}

/** Starts the services, and returns the function that stops them. */
export async function hostServices(
  context: Context,
  services: string[],
  thread = createPm2Thread(context.home),
  watcher?: ServiceWatcher,
) {
  const { home } = context;
  claimHome(context);
  process.on('exit', () => {
    removeSavedEnvironment(home);
    rmSync(home.pm2, { recursive: true, force: true });
  });
  mkdirSync(home.pm2, { recursive: true, mode: 0o700 });
  thread.postMessage('start');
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
  // With too few cores, the runner would slow down the channels and the gateway, and it can do nothing without them.
  // Started after the gateway, it loads while the channels wait for the network.
  const hasTooFewCores = services.includes('gateway') && services.length > availableParallelism();
  await pm2.start(services, hasTooFewCores ? () => waitForGateway(thread) : undefined);
  return pm2.stop;
}

/** Resolves on Ctrl-C, on a stop by a service manager or `caraka stop`, and when the terminal is closed. */
export const waitForStopSignal = () =>
  new Promise<void>((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => resolve());
  });
