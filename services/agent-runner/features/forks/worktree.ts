// Makes and removes a fork's worktree and branch. Either can be done again, from wherever a crash left it.
import { existsSync, mkdirSync, realpathSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join, relative, resolve } from 'node:path';
import { branchOf, mainWorkspaceOf } from '../../../../shared/base/forks.ts';
import type { Service } from '../../../../shared/runtime/service.ts';
import { Problem } from '../../base/problem.ts';
import { isIgnoredFolder } from '../../git/changes.ts';
import { lineOf, openRepository, openWorktree } from '../../git/git.ts';
import { findWorkspace } from '../../workspaces/find.ts';
import { type Fork, readFork, topOf, writeFork } from '../../workspaces/fork-record.ts';
import { forkTexts } from './texts.ts';

/** Where git has the worktree's HEAD and index. */
export const worktreeDataOf = ({ gitDir, key }: Fork) => join(gitDir, 'worktrees', key);

/** Not `git worktree remove`, which would go by the links that the agent can rewrite. */
const clear = (fork: Fork) =>
  Promise.all([fork.top, worktreeDataOf(fork)].map((path) => rm(path, { recursive: true, force: true })));

export async function createFork(service: Service, key: string) {
  const { home, config } = service;
  if (readFork(home, key)) return;
  const { path } = findWorkspace(service, mainWorkspaceOf(key));
  const repository = await openRepository(path);
  const head = await repository?.git(['rev-parse', '--verify', 'HEAD^{commit}']).then(lineOf, () => undefined);
  if (!repository || !head) throw new Problem(forkTexts[config.language].noCommit);
  if (await isIgnoredFolder(repository)) throw new Problem(forkTexts[config.language].ignoredFolder);

  const { git, prefix } = repository;
  mkdirSync(home.forks, { recursive: true, mode: 0o700 });
  const gitDir = lineOf(await git(['rev-parse', '--path-format=absolute', '--git-common-dir']));
  const main = resolve(realpathSync(path), relative(join('/', prefix), '/'));
  const fork = { key, main, prefix, gitDir, top: topOf(home, key), index: join(gitDir, 'worktrees', key, 'index') };
  await clear(fork);
  try {
    // Locked, since a contained agent's git cannot see the worktree and would prune it.
    await git(['worktree', 'add', '--lock', '--no-checkout', '-B', branchOf(key), fork.top, head]);
    await (await openWorktree(fork)).git(['read-tree', '--reset', '-u', head]);
    mkdirSync(join(fork.top, prefix), { recursive: true });
  } catch (error) {
    await eraseWorktree(fork);
    throw error;
  }
  writeFork(home, fork);
}

/** Undefined if the main checkout is gone. */
export const openMain = async ({ main }: Fork) => (existsSync(main) ? openRepository(main) : undefined);

export async function deleteRef(fork: Fork, ref: string) {
  // An agent could have made it a symbolic ref, leading to the user's branch.
  await (await openMain(fork))?.git(['update-ref', '--no-deref', '-d', ref]);
}

export async function eraseWorktree(fork: Fork) {
  // The branch goes first. A repeat that found it without the worktree's HEAD would take it for the last commit.
  await deleteRef(fork, `refs/heads/${branchOf(fork.key)}`);
  await clear(fork);
}
