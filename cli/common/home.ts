// Tells Caraka's files from the user's, since CARAKA_HOME may point by mistake at a folder that is in other use.

import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { CHANNELS } from '../../services/channels.ts';
import { SetupError } from '../../shared/base/errors.ts';
import type { Home } from '../../shared/base/home.ts';
import { isFolder, loadConfig } from '../../shared/config/load.ts';
import { keyFile } from '../../shared/secrets/secrets.ts';

/** Undefined if the config is missing or invalid. */
export function tryLoadConfig(home: Home) {
  try {
    return loadConfig(home, CHANNELS);
  } catch (error) {
    if (!(error instanceof SetupError)) throw error;
  }
}

export const isSetUp = (home: Home) => existsSync(keyFile(home)) || tryLoadConfig(home) !== undefined;

/** The entries directly in the home, split into those with a name that Caraka uses and all others. */
export function entriesOf(home: Home) {
  const channelFiles = CHANNELS.flatMap(({ homeFiles = {} }) => Object.values(homeFiles)).map((name) =>
    join(home.root, name),
  );
  const known = [...Object.values(home), ...channelFiles, `${home.database}-wal`, `${home.database}-shm`];
  const paths = isFolder(home.root) ? readdirSync(home.root).map((name) => join(home.root, name)) : [];
  const isOurs = (path: string) => known.includes(path.replace(/\.new$/, ''));
  return { ours: paths.filter(isOurs), others: paths.filter((path) => !isOurs(path)) };
}
