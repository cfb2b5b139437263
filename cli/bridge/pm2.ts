// Starts and stops the services of one home through pm2, and touches none of pm2's other apps.
import { once } from 'node:events';
import { connect } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Home } from '../../shared/base/home.ts';
import { isAlive, signalAll } from '../../shared/base/process.ts';
import { readStatus, writeStatus } from '../../shared/runtime/status.ts';
import { createPm2Caller, type Pm2Call, pm2Environment } from './pm2-api.ts';
import { groupIntoStopStages, pm2AppsFor, pm2NamespaceOf, STOP_TIMEOUT_MS } from './processes.ts';

/**
 * How long to wait for one group of services to stop before stopping the next. It keeps a whole stop under 5 seconds.
 */
const STAGE_WAIT_MS = 2000;

interface Pm2App {
  pm_id: number;
  pm2_env: { namespace?: string; status?: string; CARAKA_SERVICE?: string; env: NodeJS.ProcessEnv };
}

export function pm2Commands(home: Home, call: Pm2Call) {
  const listApps = () => call<Pm2App[]>('list');

  async function listServices() {
    const namespace = pm2NamespaceOf(home);
    return (await listApps()).flatMap(({ pm_id: id, pm2_env: { CARAKA_SERVICE: name, ...app } }) =>
      name && app.namespace === namespace ? { id, name } : [],
    );
  }

  /** Stops the named services, or else all of this home's, in order, and removes them from pm2's list. */
  async function stop(services?: string[]) {
    const servicesToStop = (await listServices()).filter(({ name }) => services?.includes(name) ?? true);
    const readServiceStatuses = () => servicesToStop.flatMap(({ name }) => readStatus(home, name) ?? []);
    // One deadline covers the whole stop. pm2's own `kill_timeout` would start afresh at each stage.
    const killTimer = setTimeout(() => signalAll(readServiceStatuses(), 'SIGKILL'), STOP_TIMEOUT_MS);
    const pendingStops = [];
    for (const stage of groupIntoStopStages(servicesToStop)) {
      pendingStops.push(...stage.map(({ id }) => call('delete', id)));
      await Promise.race([Promise.all(pendingStops), sleep(STAGE_WAIT_MS)]);
    }
    await Promise.all(pendingStops).finally(() => clearTimeout(killTimer));
    // Mark the services as stopped. A killed service cannot do that itself, and would be shown as restarting for ever.
    for (const serviceStatus of readServiceStatuses())
      if (!['stopped', 'failed'].includes(serviceStatus.state) && !isAlive(serviceStatus))
        writeStatus(home, { ...serviceStatus, state: 'stopped' });
  }

  /** With `waitToStartRunner`, the runner starts only once that has resolved. */
  async function start(services: string[], waitToStartRunner?: () => Promise<unknown>) {
    const apps = pm2AppsFor(home, services);
    const lateApps = apps.filter(({ env }) => waitToStartRunner && env.CARAKA_SERVICE === 'agent-runner');
    await call(
      'start',
      apps.filter((app) => !lateApps.includes(app)),
    );
    if (!lateApps.length) return;
    await waitToStartRunner?.();
    await call('start', lateApps);
  }

  return {
    stop,
    start,
    environmentOf: async (id: number) => (await listApps()).find(({ pm_id }) => pm_id === id)?.pm2_env.env,
    remove: (id: number) => call('delete', id),
  };
}

async function isListening(pm2Home: string) {
  const socket = connect(join(pm2Home, 'rpc.sock'));
  try {
    await once(socket, 'connect');
    return true;
  } catch {
    return false;
  } finally {
    socket.destroy();
  }
}

/**
 * Connects to the pm2 in `pm2Home`, or returns undefined if none is running. It checks first, because pm2's client
 * would otherwise start a new daemon.
 */
export async function connectPm2(home: Home, pm2Home: string) {
  if (!(await isListening(pm2Home))) return undefined;
  // pm2 reads its settings from the environment as it loads, and the user's settings may point at another pm2.
  for (const name of Object.keys(process.env)) if (/^(PM2_|pm_)/.test(name)) delete process.env[name];
  Object.assign(process.env, pm2Environment(pm2Home));
  const callPm2 = createPm2Caller((await import('pm2')).default);
  await callPm2('connect');
  return pm2Commands(home, callPm2);
}
