import { realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { sep } from 'node:path';
import { isFolder } from '../config/load.ts';

/** Resolves symlinks in a folder's path. Any other path is returned unchanged. */
export const realFolder = (path: string) => (isFolder(path) ? realpathSync(path) : path);
export const containsPath = (outer: string, inner: string) =>
  `${realFolder(inner)}${sep}`.startsWith(realFolder(outer).replace(/\/?$/, sep));

/** Abbreviates the user's home folder to `~`, so that the config also works where that folder has another path. */
export const withTilde = (path: string) =>
  `${path}${sep}`.startsWith(`${homedir()}${sep}`) ? `~${path.slice(homedir().length)}` : path;
