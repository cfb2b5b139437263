import { homedir } from 'node:os';
import { dirname, resolve, sep } from 'node:path';
import { expandTilde, type Home } from '../base/home.ts';
import type { Config } from './schema.ts';

const holdsUserHome = (folder: string) => `${homedir()}${sep}`.startsWith(folder.replace(/\/?$/, sep));

/**
 * The folders in which `/ws add` looks for repositories. By default they are the folders that hold the workspaces, but
 * never the user's whole home.
 */
export const projectRootsOf = (home: Home, { projectRoots, workspaces }: Config) =>
  projectRoots?.map((root) => resolve(home.root, expandTilde(root))) ??
  [...new Set(workspaces.map(({ path }) => dirname(path)))].filter((folder) => !holdsUserHome(folder));
