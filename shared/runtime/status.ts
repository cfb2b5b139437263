// Each service keeps its state in run/<name>.json, so that reading it needs neither pm2 nor the gateway.
import { existsSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { readRecord, writeAtomically } from '../base/files.ts';
import type { Home } from '../base/home.ts';
import type { ProcessStamp } from '../base/process.ts';
import type { Containment } from './containment.ts';

export interface Status extends ProcessStamp {
  name: string;
  /** `failed` waits for the user to put something right. After `crashed`, pm2 restarts the service. */
  state: 'starting' | 'ready' | 'degraded' | 'failed' | 'crashed' | 'stopped';
  problem?: string;
  identity?: string;
  containment?: Containment;
  restarts: number;
  /**
   * `since` is when this process begins work, after any pause. `shortLives` counts the quick deaths in a
   * row before it.
   */
  streak: { since: number; shortLives: number };
  /** The folder of the pm2 that supervises the service, if one does. */
  pm2Home?: string;
}

export const statusFile = (home: Home, name: string) => join(home.run, `${name}.json`);

export const readStatus = (home: Home, name: string) => readRecord<Status>(statusFile(home, name));

export function writeStatus(home: Home, status: Status) {
  const [path, text] = [statusFile(home, status.name), JSON.stringify(status)];
  try {
    writeAtomically(path, text, { flush: false });
  } catch {
    // On a full disk no new file can be made, but the old one can still be overwritten in place.
    writeFileSync(path, text.padEnd(statSync(path).size), { flag: 'r+' });
  }
}

/** The names of the services that ran since the latest start, alive or not. */
export const reportingServices = (home: Home) =>
  (existsSync(home.run) ? readdirSync(home.run) : []).flatMap((file) =>
    file.endsWith('.json') ? basename(file, '.json') : [],
  );

/** The latest status of each of those services. */
export const readStatuses = (home: Home) =>
  reportingServices(home).flatMap((name) => {
    const status = readStatus(home, name);
    return status?.streak ? [status] : [];
  });
