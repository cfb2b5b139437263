// pm2 restarts a service that dies, not one that hangs. So each service shows a pulse and watches those of the others.
import { statSync, utimesSync } from 'node:fs';
import type { Home } from '../base/home.ts';
import { isAlive } from '../base/process.ts';
import type { Log } from './log.ts';
import { readStatus, reportingServices, statusFile } from './status.ts';

const BEAT_MS = 5000;
/** Counted in the watcher's own beats, so that neither sleep nor a jump of the clock looks like a hang. */
const MOST_MISSED = 6;
/** A migration may keep a starting service busy for long. */
const MOST_MISSED_STARTING = 60;

export function watchOthers(home: Home, log: Log, self: string) {
  const pulses = new Map<string, { at?: number; missed: number }>();

  function check(name: string) {
    const at = statSync(statusFile(home, name), { throwIfNoEntry: false })?.mtimeMs;
    const last = pulses.get(name);
    const missed = last && last.at === at ? last.missed + 1 : 0;
    pulses.set(name, { at, missed });
    const status = missed >= MOST_MISSED ? readStatus(home, name) : undefined;
    if (!status?.pm2Home || (status.state === 'starting' && missed < MOST_MISSED_STARTING) || !isAlive(status)) return;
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
  }, BEAT_MS).unref();
}
