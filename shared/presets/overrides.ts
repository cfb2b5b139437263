// Finds settings files that can stop an agent from asking for permission, despite its preset.
import { existsSync, readdirSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { readText } from '../base/files.ts';
import { parseJsonc } from '../base/jsonc.ts';
import type { Workspace } from '../config/schema.ts';

/**
 * The folders in which an agent looks for project settings: `folder` and its parents up to the repository's root. The
 * user's home folder is never included.
 */
export function projectFolders(folder: string): string[] {
  if (folder === homedir()) return [];
  const isRepositoryOrDiskRoot = folder === dirname(folder) || existsSync(join(folder, '.git'));
  return [folder, ...(isRepositoryOrDiskRoot ? [] : projectFolders(dirname(folder)))];
}

/**
 * Expands a leading `~/` or `$VARIABLE/`, and returns the path in a one-item list. The list is empty if the variable is
 * unset. Returns undefined if the name has neither prefix.
 */
export function userLevelPaths(name: string) {
  const [prefix, variable] = /^(?:~|\$(\w+))\//.exec(name) ?? [];
  if (!prefix) return undefined;
  const baseFolder = variable ? process.env[variable] : homedir();
  return baseFolder ? [join(baseFolder, name.slice(prefix.length))] : [];
}

export const isFile = (path: string) => existsSync(path) && statSync(path).isFile();

/** Lists the files at `path`: the file itself, or every file under it if it is a folder. */
export function filesAt(path: string) {
  if (!existsSync(path)) return [];
  const relativePaths = statSync(path).isDirectory()
    ? readdirSync(path, { recursive: true, encoding: 'utf8' }).sort()
    : [''];
  return relativePaths.map((name) => join(path, name)).filter(isFile);
}

/**
 * Whether the JSON file has a non-empty value under `key`. Returns true for a file that cannot be parsed, since it
 * might hold the key.
 */
function hasKey(path: string, key: string) {
  try {
    const value = Object(parseJsonc(readText(path) ?? ''))[key];
    return Object.keys(value ?? {}).length > 0;
  } catch {
    return true;
  }
}

/**
 * Finds a settings file that could stop the agent from asking for permission: the first of `files` that exists. An
 * entry such as `settings.json#hooks` counts only if the file's `hooks` key is non-empty. A workspace that sets
 * `projectSettings` trusts its repository, so only user-level files are checked for it.
 */
export function findOverridingSettingsFile(
  files: string[],
  { path, projectSettings }: Pick<Workspace, 'path' | 'projectSettings'>,
) {
  const folders = projectSettings ? [] : projectFolders(path);
  const pathsOf = (file: string) => userLevelPaths(file) ?? folders.map((folder) => join(folder, file));
  return files.find((entry) => {
    const [file = '', key] = entry.split('#');
    return pathsOf(file).some((path) => existsSync(path) && (!key || hasKey(path, key)));
  });
}
