// Starts and stops the services of one home through pm2, and touches none of pm2's other apps.
import { once } from 'node:events';
import { connect } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Home } from '../../shared/base/home.ts';
import { isAlive, signalAll } from '../../shared/base/process.ts';
import { readStatus, writeStatus } from '../../shared/runtime/status.ts';
import { callOn, type Pm2Call, pm2Settings } from './pm2-api.ts';
import { appsFor, namespaceOf, STOP_MS, stopStages } from './processes.ts';

/** The longest that one stage of a stop delays the next, so that all services are gone within five seconds. */
const STAGE_WAIT_MS = 2000;

/**
 * The folder of the pm2 inside `caraka start`. It is outside run/, which people delete, because pm2 cannot open its
 * sockets a second time. With a longer name, their paths would be longer than that of the gateway's socket.
 */
export const hostedPm2Home = (home: Home) => join(home.root, 'pm2.run');

interface Pm2App {
  pm_id: number;
  pm2_env: { namespace?: string; status?: string; CARAKA_SERVICE?: string; env: NodeJS.ProcessEnv };
}

export function pm2Commands(home: Home, call: Pm2Call) {
  const list = () => call<Pm2App[]>('list');

  async function listServices() {
    const namespace = namespaceOf(home);
    return (await list()).flatMap(({ pm_id: id, pm2_env: { CARAKA_SERVICE: name, ...app } }) =>
      name && app.namespace === namespace ? { id, name } : [],
    );
  }

  /** Stops the named services, or else all of this home's, in order, and removes them from pm2's list. */
  async function stop(services?: string[]) {
    const chosen = (await listServices()).filter(({ name }) => services?.includes(name) ?? true);
    const statuses = () => chosen.flatMap(({ name }) => readStatus(home, name) ?? []);
    // One deadline covers the whole stop. pm2's own `kill_timeout` would start afresh at each stage.
    const deadline = setTimeout(() => signalAll(statuses(), 'SIGKILL'), STOP_MS);
    const stopping = [];
    for (const stage of stopStages(chosen)) {
      stopping.push(...stage.map(({ id }) => call('delete', id)));
      await Promise.race([Promise.all(stopping), sleep(STAGE_WAIT_MS)]);
    }
    await Promise.all(stopping).finally(() => clearTimeout(deadline));
    // A killed service could not record that it stopped, and would be shown as restarting for ever.
    for (const status of statuses())
      if (!['stopped', 'failed'].includes(status.state) && !isAlive(status))
        writeStatus(home, { ...status, state: 'stopped' });
  }

  return {
    stop,
    start: (services: string[]) => call('start', appsFor(home, services)),
    environmentOf: async (id: number) => (await list()).find(({ pm_id }) => pm_id === id)?.pm2_env.env,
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

/** Connects to the pm2 that runs in `pm2Home`. Returns undefined if none does, where pm2's client would start one. */
export async function connectPm2(home: Home, pm2Home: string) {
  if (!(await isListening(pm2Home))) return undefined;
  // pm2 reads its settings from the environment as it loads, and the user's settings may point at another pm2.
  for (const name of Object.keys(process.env)) if (/^(PM2_|pm_)/.test(name)) delete process.env[name];
  Object.assign(process.env, pm2Settings(pm2Home));
  const call = callOn((await import('pm2')).default);
  await call('connect');
  return pm2Commands(home, call);
}
