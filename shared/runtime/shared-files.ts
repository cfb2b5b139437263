// A confined service needs two files in run/, the gateway's socket and the applied config, and must not see the others.
// Both are replaced while it runs, so it is given a folder, run/shared/, in which each has a second name.
import { existsSync, linkSync, renameSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { ensureFolder } from '../base/files.ts';
import type { Home } from '../base/home.ts';
import { appliedConfigFile } from '../config/applied.ts';

export const sharedFolder = (home: Home) => join(home.run, 'shared');

export const sharedPathOf = (home: Home, path: string) => join(sharedFolder(home), basename(path));

/** Call this after each replacement of the file. */
export function shareWithChannels(home: Home, path: string) {
  if (process.platform !== 'linux') return;
  const sharedPath = sharedPathOf(home, path);
  const temporaryPath = `${sharedPath}.tmp`;
  ensureFolder(sharedFolder(home));
  if (existsSync(temporaryPath)) rmSync(temporaryPath);
  linkSync(path, temporaryPath);
  renameSync(temporaryPath, sharedPath);
}

/** Makes every service that starts from now on read config.yaml. */
export function removeAppliedConfig(home: Home) {
  for (const path of [appliedConfigFile(home), sharedPathOf(home, appliedConfigFile(home))])
    rmSync(path, { force: true });
}
