// Finds settings files that can stop an agent from asking for permission, despite its preset.
import { existsSync, readdirSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { readText } from '../base/files.ts';
import { parseJsonc } from '../base/jsonc.ts';
import type { Workspace } from '../config/schema.ts';

/** The folders in which an agent looks for project settings: up to the repository's root, but never the user's home. */
export function projectFolders(folder: string): string[] {
  if (folder === homedir()) return [];
  const isTop = folder === dirname(folder) || existsSync(join(folder, '.git'));
  return [folder, ...(isTop ? [] : projectFolders(dirname(folder)))];
}

/**
 * Resolves a name under `~/` or `$VARIABLE/` to a list of its path, which is empty if the variable is unset. Undefined
 * for other names.
 */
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

/** Whether the JSON file has something under the key. A file that cannot be parsed is assumed to. */
function hasKey(path: string, key: string) {
  try {
    const value = Object(parseJsonc(readText(path) ?? ''))[key];
    return Object.keys(value ?? {}).length > 0;
  } catch {
    return true;
  }
}

/**
 * The first of `files` that exists. `FILE#KEY` counts only if that JSON file has something under the key. With
 * `projectSettings` the repository's files are trusted, so only the user's own are checked.
 */
export function findOverride(files: string[], { path, projectSettings }: Pick<Workspace, 'path' | 'projectSettings'>) {
  const folders = projectSettings ? [] : projectFolders(path);
  const pathsOf = (file: string) => userLevelPaths(file) ?? folders.map((folder) => join(folder, file));
  return files.find((entry) => {
    const [file = '', key] = entry.split('#');
    return pathsOf(file).some((path) => existsSync(path) && (!key || hasKey(path, key)));
  });
}
