// Separates Caraka's files from the user's own, in case CARAKA_HOME points at a folder that has other uses.

import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { CHANNELS } from '../../services/channels.ts';
import { SetupError } from '../../shared/base/errors.ts';
import type { Home } from '../../shared/base/home.ts';
import { isFolder, loadConfig } from '../../shared/config/load.ts';
import { keyFile } from '../../shared/secrets/secrets.ts';

/** Loads the config, or returns undefined if it is missing or invalid. */
export function tryLoadConfig(home: Home) {
  try {
    return loadConfig(home, CHANNELS);
  } catch (error) {
    if (!(error instanceof SetupError)) throw error;
  }
}

export const isSetUp = (home: Home) => existsSync(keyFile(home)) || tryLoadConfig(home) !== undefined;

/** The entries directly in the home, split into those with a name that Caraka uses and all others. */
export function classifyHomeEntries(home: Home) {
  // A channel that has not run since an upgrade still has its state directly in the home.
  const channelFiles = CHANNELS.flatMap(({ homeFiles, stateFiles }) =>
    Object.values({ ...homeFiles, ...stateFiles }),
  ).map((name) => join(home.root, name));
  const carakaPaths = [...Object.values(home), ...channelFiles, `${home.database}-wal`, `${home.database}-shm`];
  const paths = isFolder(home.root) ? readdirSync(home.root).map((name) => join(home.root, name)) : [];
  const belongsToCaraka = (path: string) => carakaPaths.includes(path.replace(/\.new$/, ''));
  return { ours: paths.filter(belongsToCaraka), others: paths.filter((path) => !belongsToCaraka(path)) };
}
