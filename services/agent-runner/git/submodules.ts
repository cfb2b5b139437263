// A submodule is opened as a repository of its own, so its config is disarmed as its parent's is.
import { readdirSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { within } from '../assess/paths.ts';
import { GitError, openRepository, type Repository } from './git.ts';
import { inspect, nameOf } from './snapshot.ts';

/** Undefined if it is not checked out. Throws if its folder holds files, but no repository that belongs there. */
export async function openSubmodule(parent: Repository, path: string) {
  if (!inspect(parent.folder, path)?.stats.isDirectory()) return;
  const folder = join(parent.folder, nameOf(path));
  const names = readdirSync(folder);
  if (!names.length) return;
  const repository = names.includes('.git') ? await openRepository(folder) : undefined;
  if (!repository || repository.prefix) throw new GitError(`not a git repository: ${folder}`, 'refused');
  // Its `.git` could lead to any repository on the machine, whose files the patch would then show.
  const allowed = [realpathSync(folder), dirname(parent.objects)];
  if (allowed.every((place) => within(place, repository.objects) === undefined))
    throw new GitError(`the repository of ${folder} is outside its parent`, 'refused');
  return repository;
}
