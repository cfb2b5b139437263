// pm2 restarts a service that dies, not one that hangs. So each service touches its status file as a heartbeat,
// and kills any other service whose heartbeat has stopped.
import { statSync, utimesSync } from 'node:fs';
import type { Home } from '../base/home.ts';
import { isAlive } from '../base/process.ts';
import type { Log } from './log.ts';
import { readStatus, reportingServices, statusFile } from './status.ts';

const HEARTBEAT_MS = 5000;
/**
 * Counted in the watcher's own heartbeats, so that neither a sleeping laptop nor a jump of the clock
 * looks like a hang.
 */
const MAX_MISSED = 6;
/** A migration may keep a starting service busy for minutes. */
const MAX_MISSED_WHILE_STARTING = 60;

export function watchOthers(home: Home, log: Log, self: string) {
  const heartbeats = new Map<string, { at?: number; missed: number }>();

  function check(name: string) {
    const at = statSync(statusFile(home, name), { throwIfNoEntry: false })?.mtimeMs;
    const last = heartbeats.get(name);
    const missed = last && last.at === at ? last.missed + 1 : 0;
    heartbeats.set(name, { at, missed });
    if (missed < MAX_MISSED) return;
    const status = readStatus(home, name);
    // Without pm2, nothing would restart the service.
    if (!status?.pm2Home || !isAlive(status)) return;
    if (status.state === 'starting' && missed < MAX_MISSED_WHILE_STARTING) return;
    log.error('ending a hung service', { name, pid: status.pid });
    process.kill(status.pid, 'SIGKILL');
  }

  setInterval(() => {
    try {
      utimesSync(statusFile(home, self), new Date(), new Date());
      for (const name of reportingServices(home)) if (name !== self) check(name);
    } catch (error) {
      log.warn('pulse not taken', { error });
    }
  }, HEARTBEAT_MS).unref();
}
