// Git leaves a checkout half written when a merge runs out of disk or is killed. So each file that a merge will replace
// first gets a hard link, from which it can be put back with no free space, and a journal tells a later runner of them.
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
import { findCommit, type Git, GitError, lineOf, MOST_OUTPUT_BYTES, TIME_LIMIT_MS } from '../../git/git.ts';
import { bytesOf, inspect, nameOf, pathOf, records } from '../../git/snapshot.ts';
import type { Fork } from '../../workspaces/fork-record.ts';
import { forkTexts } from './texts.ts';
import { openMain } from './worktree.ts';

const LOCK_POLL_MS = 100;

interface Journal {
  head: string;
  merging: string;
  /** The main checkout's own git folder, which has its index. */
  gitDir: string;
  /** Files that were there. Each one's backup is named by its place in this list. */
  saved: string[];
  /** Paths where there was no file. */
  added: string[];
  /** Paths where there was no folder. */
  newFolders: string[];
}

const journalOf = (home: Home, { key }: Fork) => join(home.forks, `${key}.rollback.json`);
const backupsOf = ({ key }: Fork, gitDir: string) => join(gitDir, `caraka-rollback-${key}`);
const removeBackups = (fork: Fork, gitDir: string) => rm(backupsOf(fork, gitDir), { recursive: true, force: true });
const inMain = (fork: Fork, path: string) => bytesOf(join(pathOf(fork.main), path));
const withParents = (path: string): string[] => (path === '.' ? [] : [path, ...withParents(dirname(path))]);
const isFolder = (fork: Fork, path: string) => inspect(fork.main, path)?.stats.isDirectory();

function fileAt(fork: Fork, path: string) {
  const stats = inspect(fork.main, path)?.stats;
  return stats?.isDirectory() ? undefined : stats;
}

/** A hard link, or a copy where the file system allows none. */
function duplicate(from: string | Buffer, to: string | Buffer) {
  // On macOS a hard link to a symbolic link would be one to its target.
  if (lstatSync(from).isSymbolicLink()) return symlinkSync(readlinkSync(from, 'buffer'), to);
  try {
    linkSync(from, to);
  } catch {
    copyFileSync(from, to);
  }
}

/** Call it just before the checkout goes from `head` to `merging`, and `finishMerge` after, whatever happened. */
export async function prepareRollback(home: Home, fork: Fork, git: Git, head: string, merging: string) {
  const gitDir = lineOf(await git(['rev-parse', '--absolute-git-dir']));
  const changed = records(await git(['diff-tree', '-r', '-z', '--name-only', '--no-renames', head, merging]));
  // A forged tree can name a path outside the checkout. Git refuses to write one.
  const paths = changed.filter((path) => !/^\/|(?:^|\/)\.\.(?:\/|$)/.test(path));
  const journal: Journal = { head, merging, gitDir, saved: [], added: [], newFolders: [] };
  for (const path of paths) journal[fileAt(fork, path) ? 'saved' : 'added'].push(path);
  journal.newFolders = [...new Set(journal.added.flatMap(withParents))].filter((path) => !isFolder(fork, path));

  const backups = backupsOf(fork, gitDir);
  await removeBackups(fork, gitDir);
  try {
    mkdirSync(backups);
    duplicate(join(gitDir, 'index'), join(backups, 'index'));
    for (const [at, path] of journal.saved.entries()) duplicate(inMain(fork, path), join(backups, `${at}`));
    writeAtomically(journalOf(home, fork), JSON.stringify(journal));
  } catch (error) {
    await removeBackups(fork, gitDir);
    throw error;
  }
}

/** Git can outlive its runner, so its lock gets the time that any command has. A lock that outlasts it was left by a kill. */
async function waitForGit(gitDir: string, startedAt: number) {
  const lock = join(gitDir, 'index.lock');
  const deadline = startedAt + TIME_LIMIT_MS;
  function isTheMerges() {
    const lockedAt = statSync(lock, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    return lockedAt >= startedAt && lockedAt < deadline;
  }
  while (isTheMerges() && Date.now() < deadline) await sleep(LOCK_POLL_MS);
  if (isTheMerges()) rmSync(lock);
}

/** Whether the file is all or the start of what the merge writes there. If not, somebody has edited it since. */
async function isFromMerge(git: Git, fork: Fork, merging: string, path: string) {
  const stats = fileAt(fork, path);
  if (!stats) return false;
  const wanted = await git(['cat-file', '--filters', `${merging}:${nameOf(path)}`]).catch((error) => {
    // The start of a very large file is evidence enough.
    if (error instanceof GitError && error.reason === 'too-large') return error.output;
  });
  if (!wanted) return false;
  if (stats.isSymbolicLink()) return readlinkSync(inMain(fork, path), 'buffer').equals(wanted);
  if (!stats.isFile() || (stats.size > wanted.length && wanted.length < MOST_OUTPUT_BYTES)) return false;
  const start = Buffer.alloc(Math.min(stats.size, wanted.length));
  const file = await open(inMain(fork, path));
  await file.read(start, 0, start.length, 0).finally(() => file.close());
  return start.equals(wanted.subarray(0, start.length));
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
    const isBehindLink = resolveInside(fork.main, nameOf(path))?.relative !== nameOf(path);
    if (!backups[at] || inspect(fork.main, path) || isBehindLink) continue;
    mkdirSync(inMain(fork, dirname(path)), { recursive: true });
    duplicate(backupOf(at), inMain(fork, path));
  }
  // Git writes the index before it moves the branch.
  const staged = await git(['diff-index', '--cached', '--name-only', merging, '--']);
  if (!staged.length && existsSync(backupOf('index'))) renameSync(backupOf('index'), join(gitDir, 'index'));
}

/** Puts the checkout back if a merge began and did not land. It can be done again, and does nothing if none began. */
export async function finishMerge({ home, config, scrubber }: Service, fork: Fork) {
  const path = journalOf(home, fork);
  const journal = readRecord<Journal>(path);
  if (!journal) return;
  const main = await openMain(fork);
  // Any other HEAD is the merge's or the user's, and the files belong to that.
  const isUnmoved = async (git: Git) => (await findCommit(git, 'HEAD')) === journal.head;
  if (main && (await isUnmoved(main.git))) {
    await waitForGit(journal.gitDir, statSync(path).mtimeMs);
    try {
      if (await isUnmoved(main.git)) await rollBack(main.git, fork, journal);
    } catch (error) {
      throw new Problem(forkTexts[config.language].notPutBack(scrubber.scrub(messageOf(error))));
    }
  }
  rmSync(path);
  await removeBackups(fork, journal.gitDir);
}
