// The worker thread in which `caraka start` runs pm2. A thread has its own console and environment, so pm2's chatter
// stays off the terminal, and a SECRET_KEY in the user's shell cannot make pm2 link to its cloud service.
import type { EventEmitter } from 'node:events';
import { type MessagePort, parentPort } from 'node:worker_threads';
import pm2 from 'pm2';
import type { Status } from '../../shared/runtime/status.ts';
import { createPm2Caller, type Pm2Method } from './pm2-api.ts';

/** A call to pm2's API. Its `{ result }` or `{ error }` is posted to `replyTo`. */
export interface ThreadRequest {
  method: Pm2Method;
  args: unknown[];
  replyTo: MessagePort;
}

export type ThreadEvent = { type: 'status'; status: Status } | { type: 'stderr'; service: string; text: string };

async function serve(parent: MessagePort) {
  const call = createPm2Caller(pm2);
  const noDaemonMode = true;
  await call('connect', noDaemonMode);

  const emit = (event: ThreadEvent) => parent.postMessage(event);
  const bus = await call<EventEmitter>('launchBus');
  bus.on('caraka:status', ({ data }) => emit({ type: 'status', status: data }));
  bus.on('log:err', ({ process: { name, namespace }, data }) =>
    emit({ type: 'stderr', service: name.slice(namespace.length + 1), text: data }),
  );

  // The port holds requests that arrive before this listener is added.
  parent.on('message', ({ method, args, replyTo }: ThreadRequest) =>
    call(method, ...args).then(
      (result) => replyTo.postMessage({ result }),
      (error) => replyTo.postMessage({ error }),
    ),
  );
}

if (parentPort) void serve(parentPort);
