// Git leaves a checkout half written if a merge runs out of disk or is killed. So each file that the merge will replace
// is first hard-linked, which lets it be restored with no free space. A journal lists those files, so that a restarted
// runner can restore them too.
import {
  copyFileSync,
  existsSync,
  linkSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readlinkSync,
  renameSync,
  rmdirSync,
  rmSync,
  statSync,
  symlinkSync,
} from 'node:fs';
import { open, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../../../shared/base/errors.ts';
import { readJsonFile, writeAtomically } from '../../../../shared/base/files.ts';
import type { Home } from '../../../../shared/base/home.ts';
import type { Service } from '../../../../shared/runtime/service.ts';
import { resolveInside } from '../../assess/paths.ts';
import { Problem } from '../../base/problem.ts';
import { findCommit, GIT_TIMEOUT_MS, type Git, GitError, MAX_OUTPUT_BYTES, outputText } from '../../git/git.ts';
import { decodePath, encodePath, inspectPath, pathBytes, splitRecords } from '../../git/snapshot.ts';
import type { Fork } from '../../workspaces/fork-record.ts';
import { forkTexts } from './texts.ts';
import { openMain } from './worktree.ts';

const LOCK_POLL_MS = 100;

interface RollbackJournal {
  head: string;
  merging: string;
  /** The path of the git folder that holds the main checkout's index file. */
  gitDir: string;
  /** The files that existed before the merge. Each backup is named after its index in this list. */
  saved: string[];
  /** The files that the merge creates. */
  added: string[];
  /** The folders that the merge creates. */
  newFolders: string[];
}

const journalPathOf = (home: Home, { key }: Fork) => join(home.forks, `${key}.rollback.json`);
const backupFolderOf = ({ key }: Fork, gitDir: string) => join(gitDir, `caraka-rollback-${key}`);
const removeBackups = (fork: Fork, gitDir: string) =>
  rm(backupFolderOf(fork, gitDir), { recursive: true, force: true });
const pathInMainCheckout = (fork: Fork, path: string) => pathBytes(join(encodePath(fork.main), path));
const pathAndParents = (path: string): string[] => (path === '.' ? [] : [path, ...pathAndParents(dirname(path))]);
const isFolder = (fork: Fork, path: string) => inspectPath(fork.main, path)?.stats.isDirectory();

function statFileInMain(fork: Fork, path: string) {
  const stats = inspectPath(fork.main, path)?.stats;
  return stats?.isDirectory() ? undefined : stats;
}

/** Hard-links a file, or copies it if the file system does not support hard links. */
function linkOrCopy(from: string | Buffer, to: string | Buffer) {
  // Recreate a symlink instead of hard-linking it, because macOS would link to the symlink's target.
  if (lstatSync(from).isSymbolicLink()) return symlinkSync(readlinkSync(from, 'buffer'), to);
  try {
    linkSync(from, to);
  } catch {
    copyFileSync(from, to);
  }
}

/**
 * Backs up the files that a merge will replace. Call it just before the checkout moves from `head` to `mergeCommit`,
 * and always call `cleanUpAfterMerge` afterwards.
 */
export async function prepareRollback(home: Home, fork: Fork, git: Git, head: string, mergeCommit: string) {
  const gitDir = outputText(await git(['rev-parse', '--absolute-git-dir']));
  const changedPaths = splitRecords(
    await git(['diff-tree', '-r', '-z', '--name-only', '--no-renames', head, mergeCommit]),
  );
  // Skip paths outside the checkout, which a forged git tree could contain. Git refuses to write them anyway.
  const paths = changedPaths.filter((path) => !/^\/|(?:^|\/)\.\.(?:\/|$)/.test(path));
  const journal: RollbackJournal = { head, merging: mergeCommit, gitDir, saved: [], added: [], newFolders: [] };
  for (const path of paths) journal[statFileInMain(fork, path) ? 'saved' : 'added'].push(path);
  journal.newFolders = [...new Set(journal.added.flatMap(pathAndParents))].filter((path) => !isFolder(fork, path));

  const backupFolder = backupFolderOf(fork, gitDir);
  await removeBackups(fork, gitDir);
  try {
    mkdirSync(backupFolder);
    linkOrCopy(join(gitDir, 'index'), join(backupFolder, 'index'));
    for (const [index, path] of journal.saved.entries())
      linkOrCopy(pathInMainCheckout(fork, path), join(backupFolder, `${index}`));
    writeAtomically(journalPathOf(home, fork), JSON.stringify(journal));
  } catch (error) {
    await removeBackups(fork, gitDir);
    throw error;
  }
}

/**
 * The git process of a killed runner may still be merging, so wait for its index lock until git's time limit. A lock
 * that is still there then is stale, and is removed.
 */
async function waitForGit(gitDir: string, startedAt: number) {
  const indexLockPath = join(gitDir, 'index.lock');
  const deadline = startedAt + GIT_TIMEOUT_MS;
  function isLockedByMerge() {
    const lockedAt = statSync(indexLockPath, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    return lockedAt >= startedAt && lockedAt < deadline;
  }
  while (isLockedByMerge() && Date.now() < deadline) await sleep(LOCK_POLL_MS);
  if (isLockedByMerge()) rmSync(indexLockPath);
}

/**
 * Whether the merge wrote this file, completely or in part. Any other content is somebody's later edit, which a
 * rollback must keep.
 */
async function wasWrittenByMerge(git: Git, fork: Fork, mergeCommit: string, path: string) {
  const stats = statFileInMain(fork, path);
  if (!stats) return false;
  const mergedContent = await git(['cat-file', '--filters', `${mergeCommit}:${decodePath(path)}`]).catch((error) => {
    // If the file is too large to read whole, comparing its beginning is enough.
    if (error instanceof GitError && error.reason === 'too-large') return error.output;
  });
  if (!mergedContent) return false;
  if (stats.isSymbolicLink()) return readlinkSync(pathInMainCheckout(fork, path), 'buffer').equals(mergedContent);
  if (!stats.isFile() || (stats.size > mergedContent.length && mergedContent.length < MAX_OUTPUT_BYTES)) return false;
  const fileStart = Buffer.alloc(Math.min(stats.size, mergedContent.length));
  const file = await open(pathInMainCheckout(fork, path));
  await file.read(fileStart, 0, fileStart.length, 0).finally(() => file.close());
  return fileStart.equals(mergedContent.subarray(0, fileStart.length));
}

async function rollBack(
  git: Git,
  fork: Fork,
  { merging: mergeCommit, gitDir, saved, added, newFolders }: RollbackJournal,
) {
  const backupPathOf = (name: string | number) => join(backupFolderOf(fork, gitDir), `${name}`);
  const backupStats = saved.map((_, index) => lstatSync(backupPathOf(index), { throwIfNoEntry: false }));
  const replacedPaths = saved.filter(
    (path, index) => backupStats[index] && backupStats[index].ino !== statFileInMain(fork, path)?.ino,
  );
  const pathsWrittenByMerge: string[] = [];
  for (const path of [...added, ...replacedPaths])
    if (await wasWrittenByMerge(git, fork, mergeCommit, path)) pathsWrittenByMerge.push(path);
  for (const path of pathsWrittenByMerge) rmSync(pathInMainCheckout(fork, path));
  for (const path of newFolders.sort().reverse())
    if (isFolder(fork, path) && !readdirSync(pathInMainCheckout(fork, path)).length)
      rmdirSync(pathInMainCheckout(fork, path));

  for (const [index, path] of saved.entries()) {
    const crossesSymlink = resolveInside(fork.main, decodePath(path))?.relative !== decodePath(path);
    if (!backupStats[index] || inspectPath(fork.main, path) || crossesSymlink) continue;
    mkdirSync(pathInMainCheckout(fork, dirname(path)), { recursive: true });
    linkOrCopy(backupPathOf(index), pathInMainCheckout(fork, path));
  }
  // Git updates the index before it moves the branch. If the index already matches the merge, restore it too.
  const indexDifferences = await git(['diff-index', '--cached', '--name-only', mergeCommit, '--']);
  if (!indexDifferences.length && existsSync(backupPathOf('index')))
    renameSync(backupPathOf('index'), join(gitDir, 'index'));
}

/**
 * Rolls back a merge that started and did not finish. Then, finished or not, deletes the merge's journal and backups.
 * It is safe to repeat, and does nothing if no merge started.
 */
export async function cleanUpAfterMerge({ home, config, scrubber }: Service, fork: Fork) {
  const path = journalPathOf(home, fork);
  const journal = readJsonFile<RollbackJournal>(path);
  if (!journal) return;
  const main = await openMain(fork);
  // Roll back only if HEAD is where it was before the merge. Otherwise the merge finished or the user has committed
  // since, and the files must be left alone.
  const isHeadUnchanged = async (git: Git) => (await findCommit(git, 'HEAD')) === journal.head;
  if (main && (await isHeadUnchanged(main.git))) {
    await waitForGit(journal.gitDir, statSync(path).mtimeMs);
    try {
      if (await isHeadUnchanged(main.git)) await rollBack(main.git, fork, journal);
    } catch (error) {
      throw new Problem(forkTexts[config.language].notPutBack(scrubber.scrub(messageOf(error))));
    }
  }
  rmSync(path);
  await removeBackups(fork, journal.gitDir);
}
