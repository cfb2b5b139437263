// Copies the ignored files that a workspace lists in `copyToForks`, such as `.env`, into a new fork.
import { constants, type Stats } from 'node:fs';
import { copyFile, lstat, mkdir, readdir, readlink, symlink } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { isDiskFull } from '../../../../shared/base/files.ts';
import type { Service } from '../../../../shared/runtime/service.ts';
import { relativeIfInside, resolveInside } from '../../assess/paths.ts';
import { Problem } from '../../base/problem.ts';
import { GitError, type Repository } from '../../git/git.ts';
import { decodePath, encodePath, joinRecords, pathBytes, splitRecords } from '../../git/snapshot.ts';
import type { Fork } from '../../workspaces/fork-record.ts';
import { forkTexts } from './texts.ts';

const MAX_FILES = 100_000;
const MAX_GIGABYTES = 2;

interface Entry {
  path: string;
  stats: Stats;
}

/**
 * Returns those of `paths` that git ignores in the fork too. The fork's `.gitignore` may be older, and a copied file
 * that it does not ignore would be merged as the fork's work.
 */
async function ignoredIn({ git }: Repository, paths: string[]) {
  try {
    // The `./` keeps git from reading a name that begins with a colon as a pattern.
    const input = joinRecords(paths.map((path) => `./${path}`));
    return splitRecords(await git(['check-ignore', '-z', '--stdin'], { input })).map((path) => join(path));
  } catch (error) {
    // Git fails without a message if it ignores none of them.
    if (error instanceof GitError && error.reason === 'refused' && !error.message) return [];
    throw error;
  }
}

/** A link is copied as a link. One that leads out of the repository is made absolute, as the fork lies elsewhere. */
async function copyEntry(mainRoot: string, forkRoot: string, { path, stats }: Entry) {
  const [from, to] = [join(mainRoot, path), join(forkRoot, path)];
  await mkdir(pathBytes(stats.isDirectory() ? to : dirname(to)), { recursive: true });
  if (stats.isFile()) await copyFile(pathBytes(from), pathBytes(to), constants.COPYFILE_FICLONE);
  if (!stats.isSymbolicLink()) return;
  const target = await readlink(pathBytes(from), 'latin1');
  const absoluteTarget = resolve(dirname(from), target);
  const staysInside = relativeIfInside(mainRoot, absoluteTarget) !== undefined;
  await symlink(pathBytes(staysInside ? target : absoluteTarget), pathBytes(to));
}

/** Copies the ignored files that match `patterns`, which are git globs relative to the workspace's folder. */
export async function copyIgnoredFiles(
  { config, home, scrubber }: Service,
  fork: Fork,
  [workspace, worktree]: [Repository, Repository],
  patterns: string[],
) {
  const texts = forkTexts[config.language];
  const pathspecs = patterns.map((pattern) => `:(glob)${pattern}`);
  const listingFlags = ['-z', '--full-name', '--others', '--ignored', '--exclude-standard'];
  const listedPaths = splitRecords(await workspace.git(['ls-files', ...listingFlags, '--', ...pathspecs]));
  const tooMuch = new Problem(texts.tooMuchToCopy(MAX_FILES, MAX_GIGABYTES));
  if (listedPaths.length > MAX_FILES) throw tooMuch;
  const [mainRoot, forkRoot] = [encodePath(fork.main), encodePath(fork.top)];
  // Caraka's home may lie inside the repository, and its secrets must stay out of the agent's reach.
  const homeInRepository = resolveInside(fork.main, home.root)?.relative;
  const homePrefix = homeInRepository && `${encodePath(homeInRepository)}/`;

  const paths = await ignoredIn(worktree, listedPaths);
  const entries: Entry[] = [];
  let bytes = 0;
  for (const path of paths) {
    if (homePrefix && join(path, '/').startsWith(homePrefix)) continue;
    const source = pathBytes(join(mainRoot, path));
    const stats = await lstat(source);
    // Git lists a nested repository as one folder, so add its entries to `paths` for this loop to visit.
    if (stats.isDirectory()) for (const name of await readdir(source, 'latin1')) paths.push(join(path, name));
    bytes += stats.size;
    if (entries.push({ path, stats }) > MAX_FILES || bytes > MAX_GIGABYTES * 2 ** 30) throw tooMuch;
  }
  for (const entry of entries)
    await copyEntry(mainRoot, forkRoot, entry).catch((error) => {
      if (isDiskFull(error)) throw error;
      throw new Problem(texts.notCopied(scrubber.scrub(decodePath(entry.path)), error.code));
    });
}
