// Works out which of Caraka's services are running, from their pid and status files. It contacts neither pm2 nor the
// gateway.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Home } from '../base/home.ts';
import { isAlive } from '../base/process.ts';
import { pidLockHolder } from './pid-lock.ts';
import { readStatuses, type Status } from './status.ts';

export interface ServiceView {
  name: string;
  pid: number | null;
  state: 'starting' | 'ready' | 'degraded' | 'restarting' | 'failed' | 'stopped';
  uptimeSeconds: number | null;
  restarts: number;
  problem?: string;
  identity?: string;
  containment?: Status['containment'];
}

function isPm2Running(pm2Home: string) {
  try {
    return process.kill(Number(readFileSync(join(pm2Home, 'pm2.pid'), 'utf8')), 0);
  } catch {
    return false;
  }
}

export function readBridge(home: Home) {
  const hostProcess = pidLockHolder(home, 'host');
  const statuses = readStatuses(home);
  const liveStatuses = statuses.filter(isAlive);
  return {
    host: hostProcess,
    statuses,
    alive: liveStatuses,
    running: hostProcess !== undefined || liveStatuses.length > 0,
    /** Whether services are still running although their pm2 has died. */
    orphaned: !hostProcess && liveStatuses.some(({ pm2Home }) => pm2Home && !isPm2Running(pm2Home)),
    /** The PM2_HOME folder recorded by the most recently started service. */
    pm2Home: statuses.toSorted((a, b) => b.startedAt - a.startedAt)[0]?.pm2Home,
  };
}
export type Bridge = ReturnType<typeof readBridge>;

export function stateOf(bridge: Bridge, status: Status): ServiceView['state'] {
  if (status.state === 'failed' || status.state === 'stopped') return status.state;
  if (!bridge.alive.includes(status))
    return bridge.running && status.pm2Home && isPm2Running(status.pm2Home) ? 'restarting' : 'stopped';
  const isBackingOff = status.state === 'starting' && status.streak.since > Date.now();
  return status.state === 'crashed' || isBackingOff ? 'restarting' : status.state;
}

export function serviceViewOf(bridge: Bridge, name: string): ServiceView {
  const status = bridge.statuses.find((status) => status.name === name);
  if (!status) return { name, pid: null, state: 'stopped', uptimeSeconds: null, restarts: 0 };
  const isProcessAlive = bridge.alive.includes(status);
  return {
    name,
    pid: isProcessAlive ? status.pid : null,
    state: stateOf(bridge, status),
    uptimeSeconds: isProcessAlive ? Math.max(0, Math.floor((Date.now() - status.startedAt) / 1000)) : null,
    restarts: status.restarts,
    problem: status.problem,
    identity: status.identity,
    containment: isProcessAlive ? status.containment : undefined,
  };
}

/** Whether the service is running or about to be restarted. */
export const isUp = (home: Home, name: string) =>
  !['stopped', 'failed'].includes(serviceViewOf(readBridge(home), name).state);
