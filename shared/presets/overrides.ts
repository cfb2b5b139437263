// The settings files that can switch an agent's asking off in spite of its preset's recipe.
import { existsSync, readdirSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { readText } from '../base/files.ts';
import { parseJsonc } from '../base/jsonc.ts';
import type { Workspace } from '../config/schema.ts';

/** An agent looks for a project's settings up to the top of the repository. Those at home are the user's own. */
export function projectFolders(folder: string): string[] {
  if (folder === homedir()) return [];
  const isTop = folder === dirname(folder) || existsSync(join(folder, '.git'));
  return [folder, ...(isTop ? [] : projectFolders(dirname(folder)))];
}

/** For a name under `~/` or `$VARIABLE/`: its path, or none if the variable is not set. Undefined for any other name. */
export function userLevelPaths(name: string) {
  const [start, variable] = /^(?:~|\$(\w+))\//.exec(name) ?? [];
  if (!start) return undefined;
  const root = variable ? process.env[variable] : homedir();
  return root ? [join(root, name.slice(start.length))] : [];
}

export const isFile = (path: string) => existsSync(path) && statSync(path).isFile();

/** The file at `path`, or all the files in the folder there. */
export function filesAt(path: string) {
  if (!existsSync(path)) return [];
  const names = statSync(path).isDirectory() ? readdirSync(path, { recursive: true, encoding: 'utf8' }).sort() : [''];
  return names.map((name) => join(path, name)).filter(isFile);
}

/** A file that cannot be understood may hold the key. */
function holds(path: string, key: string) {
  try {
    const value = Object(parseJsonc(readText(path) ?? ''))[key];
    return Object.keys(value ?? {}).length > 0;
  } catch {
    return true;
  }
}

/**
 * The first of `files` that is there. `FILE#KEY` is there if that JSON file has something under the key.
 * Trusting a repository excuses its own, but none in the user's home.
 */
export function findOverride(files: string[], { path, projectSettings }: Pick<Workspace, 'path' | 'projectSettings'>) {
  const folders = projectSettings ? [] : projectFolders(path);
  const pathsOf = (file: string) => userLevelPaths(file) ?? folders.map((folder) => join(folder, file));
  return files.find((entry) => {
    const [file = '', key] = entry.split('#');
    return pathsOf(file).some((path) => existsSync(path) && (!key || holds(path, key)));
  });
}
