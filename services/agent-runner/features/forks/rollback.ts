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
import { readRecord, writeAtomically } from '../../../../shared/base/files.ts';
import type { Home } from '../../../../shared/base/home.ts';
import type { Service } from '../../../../shared/runtime/service.ts';
import { resolveInside } from '../../assess/paths.ts';
import { Problem } from '../../base/problem.ts';
import { findCommit, type Git, GitError, MAX_OUTPUT_BYTES, outputText, TIME_LIMIT_MS } from '../../git/git.ts';
import { decodePath, encodePath, inspectPath, pathBytes, splitRecords } from '../../git/snapshot.ts';
import type { Fork } from '../../workspaces/fork-record.ts';
import { forkTexts } from './texts.ts';
import { openMain } from './worktree.ts';

const LOCK_POLL_MS = 100;

interface Journal {
  head: string;
  merging: string;
  /** The main checkout's own git folder, which has its index. */
  gitDir: string;
  /** The files that existed before the merge. Each backup is named after its index in this list. */
  saved: string[];
  /** The files that the merge creates. */
  added: string[];
  /** The folders that the merge creates. */
  newFolders: string[];
}

const journalOf = (home: Home, { key }: Fork) => join(home.forks, `${key}.rollback.json`);
const backupsOf = ({ key }: Fork, gitDir: string) => join(gitDir, `caraka-rollback-${key}`);
const removeBackups = (fork: Fork, gitDir: string) => rm(backupsOf(fork, gitDir), { recursive: true, force: true });
const inMain = (fork: Fork, path: string) => pathBytes(join(encodePath(fork.main), path));
const withParents = (path: string): string[] => (path === '.' ? [] : [path, ...withParents(dirname(path))]);
const isFolder = (fork: Fork, path: string) => inspectPath(fork.main, path)?.stats.isDirectory();

function fileAt(fork: Fork, path: string) {
  const stats = inspectPath(fork.main, path)?.stats;
  return stats?.isDirectory() ? undefined : stats;
}

/** A hard link, or a copy where the file system allows none. */
function linkOrCopy(from: string | Buffer, to: string | Buffer) {
  // On macOS a hard link to a symbolic link would be one to its target.
  if (lstatSync(from).isSymbolicLink()) return symlinkSync(readlinkSync(from, 'buffer'), to);
  try {
    linkSync(from, to);
  } catch {
    copyFileSync(from, to);
  }
}

/** Call this just before the checkout moves from `head` to `merging`, and always call `finishMerge` afterwards. */
export async function prepareRollback(home: Home, fork: Fork, git: Git, head: string, merging: string) {
  const gitDir = outputText(await git(['rev-parse', '--absolute-git-dir']));
  const changed = splitRecords(await git(['diff-tree', '-r', '-z', '--name-only', '--no-renames', head, merging]));
  // A forged tree can name a path outside the checkout. Git refuses to write one.
  const paths = changed.filter((path) => !/^\/|(?:^|\/)\.\.(?:\/|$)/.test(path));
  const journal: Journal = { head, merging, gitDir, saved: [], added: [], newFolders: [] };
  for (const path of paths) journal[fileAt(fork, path) ? 'saved' : 'added'].push(path);
  journal.newFolders = [...new Set(journal.added.flatMap(withParents))].filter((path) => !isFolder(fork, path));

  const backups = backupsOf(fork, gitDir);
  await removeBackups(fork, gitDir);
  try {
    mkdirSync(backups);
    linkOrCopy(join(gitDir, 'index'), join(backups, 'index'));
    for (const [at, path] of journal.saved.entries()) linkOrCopy(inMain(fork, path), join(backups, `${at}`));
    writeAtomically(journalOf(home, fork), JSON.stringify(journal));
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
  const lock = join(gitDir, 'index.lock');
  const deadline = startedAt + TIME_LIMIT_MS;
  function isLockedByMerge() {
    const lockedAt = statSync(lock, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    return lockedAt >= startedAt && lockedAt < deadline;
  }
  while (isLockedByMerge() && Date.now() < deadline) await sleep(LOCK_POLL_MS);
  if (isLockedByMerge()) rmSync(lock);
}

/** Whether the file holds all or the start of the merged content. If not, somebody has edited it since. */
async function isFromMerge(git: Git, fork: Fork, merging: string, path: string) {
  const stats = fileAt(fork, path);
  if (!stats) return false;
  const mergedContent = await git(['cat-file', '--filters', `${merging}:${decodePath(path)}`]).catch((error) => {
    // The start of a very large file is evidence enough.
    if (error instanceof GitError && error.reason === 'too-large') return error.output;
  });
  if (!mergedContent) return false;
  if (stats.isSymbolicLink()) return readlinkSync(inMain(fork, path), 'buffer').equals(mergedContent);
  if (!stats.isFile() || (stats.size > mergedContent.length && mergedContent.length < MAX_OUTPUT_BYTES)) return false;
  const start = Buffer.alloc(Math.min(stats.size, mergedContent.length));
  const file = await open(inMain(fork, path));
  await file.read(start, 0, start.length, 0).finally(() => file.close());
  return start.equals(mergedContent.subarray(0, start.length));
}

async function rollBack(git: Git, fork: Fork, { merging, gitDir, saved, added, newFolders }: Journal) {
  const backupOf = (name: string | number) => join(backupsOf(fork, gitDir), `${name}`);
  const backups = saved.map((_, at) => lstatSync(backupOf(at), { throwIfNoEntry: false }));
  const replaced = saved.filter((path, at) => backups[at] && backups[at].ino !== fileAt(fork, path)?.ino);
  const written: string[] = [];
  for (const path of [...added, ...replaced]) if (await isFromMerge(git, fork, merging, path)) written.push(path);
  for (const path of written) rmSync(inMain(fork, path));
  for (const path of newFolders.sort().reverse())
    if (isFolder(fork, path) && !readdirSync(inMain(fork, path)).length) rmdirSync(inMain(fork, path));

  for (const [at, path] of saved.entries()) {
    const isBehindLink = resolveInside(fork.main, decodePath(path))?.relative !== decodePath(path);
    if (!backups[at] || inspectPath(fork.main, path) || isBehindLink) continue;
    mkdirSync(inMain(fork, dirname(path)), { recursive: true });
    linkOrCopy(backupOf(at), inMain(fork, path));
  }
  // Git writes the index before it moves the branch.
  const staged = await git(['diff-index', '--cached', '--name-only', merging, '--']);
  if (!staged.length && existsSync(backupOf('index'))) renameSync(backupOf('index'), join(gitDir, 'index'));
}

/**
 * Restores the checkout if a merge started and did not finish. It is safe to repeat, and does nothing if none started.
 */
export async function finishMerge({ home, config, scrubber }: Service, fork: Fork) {
  const path = journalOf(home, fork);
  const journal = readRecord<Journal>(path);
  if (!journal) return;
  const main = await openMain(fork);
  // If HEAD has moved, the merge finished or the user has committed since, and the files must be left alone.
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
