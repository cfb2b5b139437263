// Archives an ended fork for a week: its files in Caraka's home, and its commits under a separate ref. Every step is
// safe to repeat after a crash.
import { existsSync, lstatSync, mkdirSync, readdirSync, rmdirSync } from 'node:fs';
import { cp, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { createOnce, readJsonFile } from '../../../../shared/base/files.ts';
import {
  branchOf,
  endedForkFilesFolder,
  endedForkGitRef,
  endedForksFolder,
  FORK_RECOVERY_DAYS,
} from '../../../../shared/base/forks.ts';
import type { Home } from '../../../../shared/base/home.ts';
import type { Service } from '../../../../shared/runtime/service.ts';
import { findCommit } from '../../git/git.ts';
import { workspaceAttachmentsOf } from '../../workspaces/attachments.ts';
import { type Fork, headRefOf, readFork, recordPathOf } from '../../workspaces/fork-record.ts';
import { deleteRef, eraseWorktree, openMain, worktreeGitDirOf } from './worktree.ts';

const HOUR_MS = 3_600_000;
const ARCHIVE_RETENTION_MS = FORK_RECOVERY_DAYS * 24 * HOUR_MS;

type EndedFork = Fork & { endedAt: number };

const archiveFolderOf = (home: Home, key: string) => join(endedForksFolder(home), key);
const archiveRecordPathOf = (home: Home, key: string) => join(archiveFolderOf(home, key), 'fork.json');
const archivedBranchRefOf = (key: string) => `${endedForkGitRef(key)}-branch`;
const removePath = (path: string) => rm(path, { recursive: true, force: true });

/**
 * Saves the fork's HEAD under an archive ref. If the agent switched away from the fork's branch, saves that branch too.
 */
async function archiveCommits(fork: Fork) {
  const main = await openMain(fork);
  if (!main) return;
  const { key } = fork;
  const branch = await findCommit(main.git, `refs/heads/${branchOf(key)}`);
  const head = (await findCommit(main.git, headRefOf(fork))) ?? branch;
  if (head) await main.git(['update-ref', '--no-deref', endedForkGitRef(key), head]);
  if (branch && branch !== head) await main.git(['update-ref', '--no-deref', archivedBranchRefOf(key), branch]);
}

/** Moves a folder. Across file systems it can only be copied, so the caller must remove the original. */
async function moveFolder(from: string, to: string) {
  if (!lstatSync(from, { throwIfNoEntry: false })?.isDirectory()) return;
  try {
    await rename(from, to);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EXDEV') throw error;
    await cp(from, to, { recursive: true, verbatimSymlinks: true });
  }
}

async function archiveFork(home: Home, fork: Fork) {
  const folder = archiveFolderOf(home, fork.key);
  const filesFolder = endedForkFilesFolder(home, fork.key);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  createOnce(archiveRecordPathOf(home, fork.key), JSON.stringify({ ...fork, endedAt: Date.now() } satisfies EndedFork));
  await archiveCommits(fork);
  // Save git's `modules` folder too, because it holds the commits that were made in the worktree's submodules.
  await moveFolder(join(worktreeGitDirOf(fork), 'modules'), join(folder, 'modules'));
  await moveFolder(fork.top, filesFolder);
  // Delete the archived `.git` file. It points at git data that is deleted next, so it would break any checkout into
  // which the user later copies these files.
  if (lstatSync(join(filesFolder, '.git'), { throwIfNoEntry: false })?.isFile()) await rm(join(filesFolder, '.git'));
  await eraseWorktree(fork);
}

async function removeRecordAndAttachments(home: Home, key: string) {
  await removePath(workspaceAttachmentsOf(home, key));
  await removePath(recordPathOf(home, key));
}

export async function removeFork({ home }: Service, key: string) {
  const fork = readFork(home, key);
  if (fork) await archiveFork(home, fork);
  await removeRecordAndAttachments(home, key);
}

async function deleteArchiveIfExpired(home: Home, key: string) {
  const folder = archiveFolderOf(home, key);
  const fork = readJsonFile<EndedFork>(archiveRecordPathOf(home, key));
  if (Date.now() - (fork?.endedAt ?? lstatSync(folder).mtimeMs) < ARCHIVE_RETENTION_MS) return;
  if (fork) {
    // If the fork still has a record, its removal failed half-way, so finish removing its worktree.
    if (readFork(home, key)) await eraseWorktree(fork);
    await removeRecordAndAttachments(home, key);
    for (const ref of [endedForkGitRef(key), archivedBranchRefOf(key)]) await deleteRef(fork, ref);
  }
  await removePath(folder);
}

async function clearEndedForks({ home, log }: Service) {
  const archiveRoot = endedForksFolder(home);
  if (!existsSync(archiveRoot)) return;
  for (const key of readdirSync(archiveRoot))
    await deleteArchiveIfExpired(home, key).catch((error) => log.warn('ended fork not cleared', { fork: key, error }));
  // Remove the archive folder once it is empty. Otherwise `caraka uninstall` would leave the forks folder behind.
  if (!readdirSync(archiveRoot).length) rmdirSync(archiveRoot);
}

/** Deletes expired archives at once, and again every hour. Never rejects. */
export function clearEndedForksHourly(service: Service) {
  const clearAndLogFailure = () =>
    clearEndedForks(service).catch((error) => service.log.warn('ended forks not cleared', { error }));
  let lastCleanup = clearAndLogFailure();
  setInterval(() => {
    lastCleanup = lastCleanup.then(clearAndLogFailure);
  }, HOUR_MS).unref();
  return lastCleanup;
}
