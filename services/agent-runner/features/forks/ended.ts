// Archives an ended fork for a week: its files in Caraka's home, and its commits under a separate ref. Every step is
// safe to repeat after a crash.
import { existsSync, lstatSync, mkdirSync, readdirSync, rmdirSync } from 'node:fs';
import { cp, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { createOnce, readRecord } from '../../../../shared/base/files.ts';
import { branchOf, endedFilesOf, endedForksIn, endedRefOf, KEPT_DAYS } from '../../../../shared/base/forks.ts';
import type { Home } from '../../../../shared/base/home.ts';
import type { Service } from '../../../../shared/runtime/service.ts';
import { findCommit } from '../../git/git.ts';
import { workspaceAttachmentsOf } from '../../workspaces/attachments.ts';
import { type Fork, headRefOf, readFork, recordPathOf } from '../../workspaces/fork-record.ts';
import { deleteRef, eraseWorktree, openMain, worktreeGitDirOf } from './worktree.ts';

const HOUR_MS = 3_600_000;
const KEPT_MS = KEPT_DAYS * 24 * HOUR_MS;

type EndedFork = Fork & { endedAt: number };

const folderOf = (home: Home, key: string) => join(endedForksIn(home), key);
const endedRecordOf = (home: Home, key: string) => join(folderOf(home, key), 'fork.json');
const branchRefOf = (key: string) => `${endedRefOf(key)}-branch`;
const remove = (path: string) => rm(path, { recursive: true, force: true });

/** If the agent switched away from the fork's branch, both that branch and HEAD are kept. */
async function keepCommits(fork: Fork) {
  const main = await openMain(fork);
  if (!main) return;
  const { key } = fork;
  const branch = await findCommit(main.git, `refs/heads/${branchOf(key)}`);
  const head = (await findCommit(main.git, headRefOf(fork))) ?? branch;
  if (head) await main.git(['update-ref', '--no-deref', endedRefOf(key), head]);
  if (branch && branch !== head) await main.git(['update-ref', '--no-deref', branchRefOf(key), branch]);
}

/** Across file systems the folder is copied instead, and the caller removes the original. */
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
  const folder = folderOf(home, fork.key);
  const files = endedFilesOf(home, fork.key);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  createOnce(endedRecordOf(home, fork.key), JSON.stringify({ ...fork, endedAt: Date.now() } satisfies EndedFork));
  await keepCommits(fork);
  // Git keeps the repositories of a worktree's submodules here, with every commit that was made in them.
  await moveFolder(join(worktreeGitDirOf(fork), 'modules'), join(folder, 'modules'));
  await moveFolder(fork.top, files);
  // The `.git` file points at a worktree that is about to go, and would break any checkout that the files are copied
  // into.
  if (lstatSync(join(files, '.git'), { throwIfNoEntry: false })?.isFile()) await rm(join(files, '.git'));
  await eraseWorktree(fork);
}

async function removeRecordAndAttachments(home: Home, key: string) {
  await remove(workspaceAttachmentsOf(home, key));
  await remove(recordPathOf(home, key));
}

export async function removeFork({ home }: Service, key: string) {
  const fork = readFork(home, key);
  if (fork) await archiveFork(home, fork);
  await removeRecordAndAttachments(home, key);
}

async function clearIfOld(home: Home, key: string) {
  const folder = folderOf(home, key);
  const fork = readRecord<EndedFork>(endedRecordOf(home, key));
  if (Date.now() - (fork?.endedAt ?? lstatSync(folder).mtimeMs) < KEPT_MS) return;
  if (fork) {
    // The fork's removal may have failed half-way.
    if (readFork(home, key)) await eraseWorktree(fork);
    await removeRecordAndAttachments(home, key);
    for (const ref of [endedRefOf(key), branchRefOf(key)]) await deleteRef(fork, ref);
  }
  await remove(folder);
}

async function clearEndedForks({ home, log }: Service) {
  const all = endedForksIn(home);
  if (!existsSync(all)) return;
  for (const key of readdirSync(all))
    await clearIfOld(home, key).catch((error) => log.warn('ended fork not cleared', { fork: key, error }));
  // Remove the empty folder, because `caraka uninstall` keeps the forks folder if anything is in it.
  if (!readdirSync(all).length) rmdirSync(all);
}

/** Deletes expired archives now and then every hour. Never rejects. */
export function clearEndedForksHourly(service: Service) {
  const clear = () => clearEndedForks(service).catch((error) => service.log.warn('ended forks not cleared', { error }));
  let latest = clear();
  setInterval(() => {
    latest = latest.then(clear);
  }, HOUR_MS).unref();
  return latest;
}
