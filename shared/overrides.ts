// The settings files that can switch an agent's asking off in spite of its preset's recipe.
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import type { Workspace } from './config/schema.ts';

/** An agent looks for a project's settings up to the top of the repository. Those at home are the user's own. */
export function projectFolders(folder: string): string[] {
  if (folder === homedir()) return [];
  const isTop = folder === dirname(folder) || existsSync(join(folder, '.git'));
  return [folder, ...(isTop ? [] : projectFolders(dirname(folder)))];
}

const USERS_OWN = /^(?:~|\$(\w+))\//;

/** The first of `files` that is there. Trusting a repository excuses its own, but none in the user's home. */
export function findOverride(files: string[], { path, projectSettings }: Pick<Workspace, 'path' | 'projectSettings'>) {
  const folders = projectSettings ? [] : projectFolders(path);
  return files.find((file) => {
    const [start = '', variable] = USERS_OWN.exec(file) ?? [];
    const roots = start ? [variable ? process.env[variable] : homedir()] : folders;
    return roots.some((root) => root && existsSync(join(root, file.slice(start.length))));
  });
}
