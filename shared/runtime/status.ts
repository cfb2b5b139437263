// Each service keeps its state in run/<name>.json, so that reading it needs neither pm2 nor the gateway.
import { existsSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { readJsonFile, writeAtomically } from '../base/files.ts';
import type { Home } from '../base/home.ts';
import type { ProcessStamp } from '../base/process.ts';
import type { Containment } from './containment.ts';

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
}

export const statusFile = (home: Home, name: string) => join(home.run, `${name}.json`);

export const readStatus = (home: Home, name: string) => readJsonFile<Status>(statusFile(home, name));

export function writeStatus(home: Home, status: Status) {
  const [path, text] = [statusFile(home, status.name), JSON.stringify(status)];
  try {
    writeAtomically(path, text, { flush: false });
  } catch {
    // On a full disk no new file can be made, but the old one can still be overwritten in place.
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
