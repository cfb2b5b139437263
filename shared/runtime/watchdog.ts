// pm2 restarts a service that dies, not one that hangs. So each service touches its status file as a heartbeat,
// and kills any other service whose heartbeat has stopped.
import { utimesSync } from 'node:fs';
import type { Home } from '../base/home.ts';
import { isAlive } from '../base/process.ts';
import type { Log } from './log.ts';
import { lastHeartbeatOf, readStatus, servicesWithStatusFile, statusFile } from './status.ts';

const HEARTBEAT_MS = 5000;
/**
 * A service counts as hung after this many missed heartbeats. Counting beats instead of elapsed time means that a
 * sleeping laptop or a clock change does not look like a hang.
 */
const MAX_MISSED_HEARTBEATS = 6;
/** The limit on missed heartbeats while a service starts. A database migration can block it for minutes. */
const MAX_MISSED_HEARTBEATS_AT_START = 60;

export function watchForHungServices(home: Home, log: Log, ownName: string) {
  const heartbeats = new Map<string, { at?: number; missed: number }>();

  function killIfHung(name: string) {
    const touchedAt = lastHeartbeatOf(home, name);
    const lastHeartbeat = heartbeats.get(name);
    const missedCount = lastHeartbeat && lastHeartbeat.at === touchedAt ? lastHeartbeat.missed + 1 : 0;
    heartbeats.set(name, { at: touchedAt, missed: missedCount });
    if (missedCount < MAX_MISSED_HEARTBEATS) return;
    const status = readStatus(home, name);
    // Kill a hung service only if pm2 supervises it. Without pm2, nothing would restart it.
    if (!status?.pm2Home || !isAlive(status)) return;
    if (status.state === 'starting' && missedCount < MAX_MISSED_HEARTBEATS_AT_START) return;
    log.error('ending a hung service', { name, pid: status.pid });
    process.kill(status.pid, 'SIGKILL');
  }

  setInterval(() => {
    try {
      utimesSync(statusFile(home, ownName), new Date(), new Date());
      for (const name of servicesWithStatusFile(home)) if (name !== ownName) killIfHung(name);
    } catch (error) {
      log.warn('pulse not taken', { error });
    }
  }, HEARTBEAT_MS).unref();
}
