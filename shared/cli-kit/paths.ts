import { realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { sep } from 'node:path';
import { isFolder } from '../config/load.ts';

export const real = (path: string) => (isFolder(path) ? realpathSync(path) : path);
export const holds = (outer: string, inner: string) =>
  `${real(inner)}${sep}`.startsWith(real(outer).replace(/\/?$/, sep));

/** Abbreviates the user's home folder to `~`, so that the config also works where that folder has another path. */
export const withTilde = (path: string) =>
  `${path}${sep}`.startsWith(`${homedir()}${sep}`) ? `~${path.slice(homedir().length)}` : path;
