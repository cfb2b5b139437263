// Copies the ignored files that a workspace lists in `copyToForks`, such as `.env`, into a new fork.
import { constants } from 'node:fs';
import { cp, lstat } from 'node:fs/promises';
import { join } from 'node:path';
import type { Service } from '../../../../shared/runtime/service.ts';
import { resolveInside } from '../../assess/paths.ts';
import { Problem } from '../../base/problem.ts';
import { GitError, type Repository } from '../../git/git.ts';
import { decodePath, joinRecords, splitRecords } from '../../git/snapshot.ts';
import type { Fork } from '../../workspaces/fork-record.ts';
import { forkTexts } from './texts.ts';

const MAX_FILES = 100_000;
const MAX_GIGABYTES = 2;

/** Keeps the paths that the fork ignores too. Its `.gitignore` may be older, and any other file would be merged. */
async function ignoredIn({ git }: Repository, paths: string[]) {
  try {
    return splitRecords(await git(['check-ignore', '-z', '--stdin'], { input: joinRecords(paths) }));
  } catch (error) {
    // Git fails without a message if it ignores none of them.
    if (error instanceof GitError && error.reason === 'refused' && !error.message) return [];
    throw error;
  }
}

/** `patterns` are git's globs, from the workspace's folder. Links are copied as links. */
export async function copyIgnoredFiles(
  { config, home }: Service,
  fork: Fork,
  [workspace, worktree]: [Repository, Repository],
  patterns: string[],
) {
  const pathspecs = patterns.map((pattern) => `:(glob)${pattern}`);
  const listingFlags = ['-z', '--full-name', '--others', '--ignored', '--exclude-standard'];
  const listedPaths = splitRecords(await workspace.git(['ls-files', ...listingFlags, '--', ...pathspecs]));
  const tooMuch = new Problem(forkTexts[config.language].tooMuchToCopy(MAX_FILES, MAX_GIGABYTES));
  if (listedPaths.length > MAX_FILES) throw tooMuch;
  // Caraka's home may lie inside the repository, and its secrets must stay out of the agent's reach.
  const isInCarakaHome = (path: string) =>
    resolveInside(home.root, join(fork.main, path)) && !resolveInside(home.root, fork.main);
  const paths = (await ignoredIn(worktree, listedPaths)).map(decodePath).filter((path) => !isInCarakaHome(path));
  let bytes = 0;
  for (const path of paths) bytes += (await lstat(join(fork.main, path))).size;
  if (bytes > MAX_GIGABYTES * 2 ** 30) throw tooMuch;
  const options = { recursive: true, verbatimSymlinks: true, mode: constants.COPYFILE_FICLONE };
  for (const path of paths) await cp(join(fork.main, path), join(fork.top, path), options);
}
