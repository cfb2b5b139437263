// Opens a submodule as a separate repository, so that the hooks and filters in its own config are disabled too.
import { readdirSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { relativeIfInside } from '../assess/paths.ts';
import { GitError, openRepository, type Repository } from './git.ts';
import { decodePath, inspectPath } from './snapshot.ts';

/**
 * Opens a submodule, or returns undefined if it is not checked out. Throws if its folder has files but no repository of
 * its own.
 */
export async function openSubmodule(parent: Repository, path: string) {
  if (!inspectPath(parent.folder, path)?.stats.isDirectory()) return;
  const folder = join(parent.folder, decodePath(path));
  const entryNames = readdirSync(folder);
  if (!entryNames.length) return;
  const repository = entryNames.includes('.git') ? await openRepository(folder) : undefined;
  if (!repository || repository.prefix) throw new GitError(`not a git repository: ${folder}`, 'refused');
  // Refuse a submodule whose `.git` file points outside its own folder and its parent's git folder. Otherwise a diff
  // could show the files of any repository on the machine.
  const allowedFolders = [realpathSync(folder), dirname(parent.objects)];
  if (allowedFolders.every((allowedFolder) => relativeIfInside(allowedFolder, repository.objects) === undefined))
    throw new GitError(`the repository of ${folder} is outside its parent`, 'refused');
  return repository;
}
