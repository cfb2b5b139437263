// The worker thread in which `caraka start` runs pm2. A thread has its own console and environment, so pm2's chatter
// stays off the terminal, and a SECRET_KEY in the user's shell cannot make pm2 link to its cloud service.
import type { EventEmitter } from 'node:events';
import { type MessagePort, parentPort } from 'node:worker_threads';
import Daemon from 'pm2/lib/Daemon.js';
import type { Status } from '../../shared/runtime/status.ts';
import { createPm2Caller, type Pm2Call, type Pm2Method } from './pm2-api.ts';

/** A call to pm2's API. Its `{ result }` or `{ error }` is posted to `replyTo`. */
export interface ThreadRequest {
  method: Pm2Method;
  args: unknown[];
  replyTo: MessagePort;
}

export type ThreadEvent =
  { type: 'status'; status: Status } | { type: 'stdout' | 'stderr'; service: string; text: string };

/**
 * Starts pm2's daemon in this thread. This is Caraka's only use of pm2's internals. The public `connect` can start the
 * daemon too, but it always waits 100 ms for another daemon first, which is a quarter of Caraka's whole start.
 */
const startDaemon = () =>
  new Promise<void>((resolve) => new Daemon({ ignore_signals: true }).innerStart(() => resolve()));

async function startPm2() {
  // Loading pm2's client makes folders in pm2's home, so it waits until the host has claimed that.
  const callPm2 = createPm2Caller((await import('pm2')).default);
  await startDaemon();
  const isNoDaemonMode = true;
  await callPm2('connect', isNoDaemonMode);

  const postToHost = (event: ThreadEvent) => parentPort?.postMessage(event);
  const pm2EventBus = await callPm2<EventEmitter>('launchBus');
  pm2EventBus.on('caraka:status', ({ data }) => postToHost({ type: 'status', status: data }));
  for (const [event, type] of [
    ['log:out', 'stdout'],
    ['log:err', 'stderr'],
  ] as const)
    pm2EventBus.on(event, ({ process: { name, namespace }, data }) =>
      postToHost({ type, service: name.slice(namespace.length + 1), text: data }),
    );
  return callPm2;
}

// pm2's daemon turns source maps on, which slows down the loading of every module after it.
process.setSourceMapsEnabled(false);

let pm2Started: Promise<Pm2Call> | undefined;
parentPort?.on('message', async (request: ThreadRequest | 'start') => {
  pm2Started ??= startPm2();
  const callPm2 = await pm2Started;
  if (request === 'start') return;
  const { method, args, replyTo } = request;
  callPm2(method, ...args).then(
    (result) => replyTo.postMessage({ result }),
    (error) => replyTo.postMessage({ error }),
  );
});
