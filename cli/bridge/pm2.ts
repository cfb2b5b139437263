// Commands to a pm2 that is already running, limited to the services of one home.
import { once } from 'node:events';
import { connect } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import type { Home } from '../../shared/base/home.ts';
import { isAlive, signalAll } from '../../shared/base/process.ts';
import { readStatus, writeStatus } from '../../shared/runtime/status.ts';
import { appsFor, namespaceOf, STOP_MS, stopStages } from './processes.ts';

/** How long a slow service holds up the next to stop, so that all are gone within five seconds. */
const HEAD_START_MS = 2000;

export const hostedPm2Home = (home: Home) => join(home.run, 'pm2');

/** pm2 reads its settings from the environment as it loads. The user's are meant for the user's own pm2. */
export function configurePm2(pm2Home: string) {
  for (const name of Object.keys(process.env)) if (/^(PM2_|pm_)/.test(name)) delete process.env[name];
  Object.assign(process.env, {
    PM2_HOME: pm2Home,
    PM2_PROGRAMMATIC: 'true',
    PM2_DISCRETE_MODE: '1',
    PM2_DISABLE_VERSION_CHECK: '1',
    PM2_NO_INTERACTION: 'true',
    PM2_LOG_DATE_FORMAT: '',
    PM2_CONCURRENT_ACTIONS: '8',
    // Its worker only enforces limits that no service sets, and would wake an idle machine twice a minute.
    PM2_WORKER_INTERVAL: `${2 ** 31 - 1}`,
  });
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

interface Listed {
  pm_id: number;
  pm2_env: { namespace?: string; status?: string; CARAKA_SERVICE?: string; env: NodeJS.ProcessEnv };
}

/** Undefined if no pm2 lives there: its own client would start one. */
export async function connectPm2(home: Home, pm2Home: string) {
  if (!(await isListening(pm2Home))) return undefined;
  configurePm2(pm2Home);
  const { default: pm2 } = await import('pm2');
  const call = <Result = unknown>(method: 'connect' | 'list' | 'start' | 'delete', ...args: unknown[]) =>
    promisify(pm2[method] as (...args: unknown[]) => void).call(pm2, ...(args as [])) as Promise<Result>;
  await call('connect');
  const list = () => call<Listed[]>('list');

  async function ours() {
    const namespace = namespaceOf(home);
    return (await list()).flatMap(({ pm_id: id, pm2_env: { CARAKA_SERVICE: name, ...app } }) =>
      name && app.namespace === namespace ? { id, name } : [],
    );
  }

  /** Stops the services in order and has pm2 forget them. Without names, all of this home's. */
  async function stop(services?: string[]) {
    const chosen = (await ours()).filter(({ name }) => services?.includes(name) ?? true);
    const statuses = () => chosen.flatMap(({ name }) => readStatus(home, name) ?? []);
    // pm2 would count each service's time from its own turn.
    const cutOff = setTimeout(() => signalAll(statuses(), 'SIGKILL'), STOP_MS);
    const stopping = [];
    for (const stage of stopStages(chosen)) {
      stopping.push(...stage.map(({ id }) => call('delete', id)));
      await Promise.race([Promise.all(stopping), sleep(HEAD_START_MS)]);
    }
    await Promise.all(stopping).finally(() => clearTimeout(cutOff));
    // One that was killed had no last word, and would be shown as restarting for ever.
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
