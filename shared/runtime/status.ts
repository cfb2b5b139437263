// Each service keeps its state in run/<name>.json, so that reading it needs neither pm2 nor the gateway.
// A confined service is not trusted with that file. There it holds the pid that bubblewrap recorded, and the rest of
// the status comes from the service's report.
import { existsSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { readJsonFile, readText, writeAtomically } from '../base/files.ts';
import type { Home } from '../base/home.ts';
import { isAlive, type ProcessStamp } from '../base/process.ts';
import type { Containment } from './containment.ts';
import { readReport, reportFile } from './report.ts';

export interface Status extends ProcessStamp {
  name: string;
  /** A `failed` service stays stopped until the user fixes the problem. A `crashed` service is restarted by pm2. */
  state: 'starting' | 'ready' | 'degraded' | 'failed' | 'crashed' | 'stopped';
  problem?: string;
  /** How users find the service, such as a bot's handle or the dashboard's address. */
  identity?: string;
  containment?: Containment;
  restarts: number;
  /** A hash of the settings with which the service started. */
  settingsDigest?: string;
  /**
   * The state of the crash-loop backoff. `since` is when this process may begin work. `shortLives` is how many times in
   * a row the service crashed soon after starting.
   */
  streak: { since: number; shortLives: number };
  /** The folder of the pm2 that supervises the service, if one does. */
  pm2Home?: string;
  isConfined?: boolean;
}

export const statusFile = (home: Home, name: string) => join(home.run, `${name}.json`);

/** Where the script that launches a confined service records the folder of its pm2. */
const pm2HomeFile = (home: Home, name: string) => join(home.run, `${name}.pm2`);

export function readStatus(home: Home, name: string): Status | undefined {
  const saved = readJsonFile<Status | { 'child-pid': number }>(statusFile(home, name));
  if (saved && !('child-pid' in saved)) return saved;
  const report = readReport(home, name);
  if (!report) return undefined;
  // The file is empty for a moment at each launch.
  const pid = saved?.['child-pid'] ?? Number.NaN;
  const hasDiedAtWork = ['ready', 'degraded'].includes(report.state) && !isAlive({ ...report, pid });
  const state = hasDiedAtWork ? 'crashed' : report.state;
  return { ...report, name, pid, state, pm2Home: readText(pm2HomeFile(home, name)) || undefined, isConfined: true };
}

/** When the service last touched its status, as it does at every heartbeat. */
export const lastHeartbeatOf = (home: Home, name: string) =>
  Math.max(
    ...[statusFile(home, name), reportFile(home, name)].map(
      (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0,
    ),
  );

export function removeStatus(home: Home, name: string) {
  for (const fileOf of [statusFile, reportFile, pm2HomeFile]) rmSync(fileOf(home, name), { force: true });
}

export function writeStatus(home: Home, status: Status) {
  const [path, text] = [statusFile(home, status.name), JSON.stringify(status)];
  try {
    writeAtomically(path, text, { flush: false });
  } catch {
    // On a full disk, or in a service's confinement, no new file can be made, but
    // the old one can still be overwritten in place.
    writeFileSync(path, text.padEnd(statSync(path).size), { flag: 'r+' });
  }
}

/** The names of the services that have a status file in run/, whether or not they are still alive. */
export const servicesWithStatusFile = (home: Home) =>
  (existsSync(home.run) ? readdirSync(home.run) : []).flatMap((file) =>
    file.endsWith('.json') ? basename(file, '.json') : [],
  );

/** Reads every service's status file, and skips those that are unreadable. */
export const readStatuses = (home: Home) =>
  servicesWithStatusFile(home).flatMap((name) => {
    const status = readStatus(home, name);
    return status?.streak ? [status] : [];
  });
