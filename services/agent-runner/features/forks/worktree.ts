// Creates and removes a fork's worktree and branch. Both are safe to repeat after a crash.
import { existsSync, mkdirSync, realpathSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join, relative, resolve } from 'node:path';
import { branchOf, mainWorkspaceOf } from '../../../../shared/base/forks.ts';
import type { Service } from '../../../../shared/runtime/service.ts';
import { Problem } from '../../base/problem.ts';
import { isIgnoredFolder } from '../../git/changes.ts';
import { openRepository, openWorktree, outputText } from '../../git/git.ts';
import { findWorkspace } from '../../workspaces/find.ts';
import { type Fork, readFork, worktreePathOf, writeFork } from '../../workspaces/fork-record.ts';
import { copyIgnoredFiles } from './copy.ts';
import { forkTexts } from './texts.ts';

/** The folder in which git keeps the worktree's HEAD and index. */
export const worktreeGitDirOf = ({ gitDir, key }: Fork) => join(gitDir, 'worktrees', key);

/**
 * Deletes the worktree's folders directly. `git worktree remove` is unsafe, because it follows `.git` links that the
 * agent can rewrite.
 */
const removeWorktreeFolders = (fork: Fork) =>
  Promise.all([fork.top, worktreeGitDirOf(fork)].map((path) => rm(path, { recursive: true, force: true })));

export async function createFork(service: Service, key: string) {
  const { home, config } = service;
  if (readFork(home, key)) return;
  const { path, copyToForks } = findWorkspace(service, mainWorkspaceOf(key));
  const repository = await openRepository(path);
  const head = await repository?.git(['rev-parse', '--verify', 'HEAD^{commit}']).then(outputText, () => undefined);
  if (!repository || !head) throw new Problem(forkTexts[config.language].noCommit);
  if (await isIgnoredFolder(repository)) throw new Problem(forkTexts[config.language].ignoredFolder);

  const { git, prefix } = repository;
  mkdirSync(home.forks, { recursive: true, mode: 0o700 });
  const gitDir = outputText(await git(['rev-parse', '--path-format=absolute', '--git-common-dir']));
  const main = resolve(realpathSync(path), relative(join('/', prefix), '/'));
  const fork = {
    key,
    main,
    prefix,
    gitDir,
    top: worktreePathOf(home, key),
    index: join(gitDir, 'worktrees', key, 'index'),
  };
  await removeWorktreeFolders(fork);
  try {
    // The worktree is locked, because a contained agent's git cannot see it and would prune it.
    await git(['worktree', 'add', '--lock', '--no-checkout', '-B', branchOf(key), fork.top, head]);
    const worktree = await openWorktree(fork);
    await worktree.git(['read-tree', '--reset', '-u', head]);
    if (copyToForks?.length) await copyIgnoredFiles(service, fork, [repository, worktree], copyToForks);
    mkdirSync(join(fork.top, prefix), { recursive: true });
  } catch (error) {
    await eraseWorktree(fork);
    throw error;
  }
  writeFork(home, fork);
}

/** Opens the repository of the fork's main checkout. Undefined if that folder is gone. */
export const openMain = async ({ main }: Fork) => (existsSync(main) ? openRepository(main) : undefined);

export async function deleteRef(fork: Fork, ref: string) {
  // `--no-deref`, because an agent could have made the ref a symbolic ref to the user's branch.
  await (await openMain(fork))?.git(['update-ref', '--no-deref', '-d', ref]);
}

export async function eraseWorktree(fork: Fork) {
  // Delete the branch before the worktree. In the other order, a crash would leave only the branch, and the retry would
  // archive the branch's commit over the worktree's HEAD that was already archived.
  await deleteRef(fork, `refs/heads/${branchOf(fork.key)}`);
  await removeWorktreeFolders(fork);
}
