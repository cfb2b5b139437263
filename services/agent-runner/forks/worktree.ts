// Makes and removes a fork's worktree and branch. Either can be done again, from wherever a crash left it.
import { existsSync, mkdirSync, realpathSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join, relative, resolve } from 'node:path';
import { branchOf, mainOf } from '../../../shared/forks.ts';
import type { Service } from '../../../shared/service.ts';
import { forkTexts } from '../../../shared/texts/forks.ts';
import { Problem } from '../agents/problem.ts';
import { findWorkspace } from '../agents/site.ts';
import { inboxesIn } from '../runs/attachments.ts';
import { isIgnoredFolder } from '../workspace/changes.ts';
import { lineOf, openRepository, openWorktree } from '../workspace/git.ts';
import { type Fork, readFork, recordOf, topOf, writeFork } from './record.ts';

/** Not `git worktree remove`, which would go by the links that the agent can rewrite. */
const clear = ({ top, gitDir, key }: Fork) =>
  Promise.all([top, join(gitDir, 'worktrees', key)].map((path) => rm(path, { recursive: true, force: true })));

export async function createFork(service: Service, key: string) {
  const { home, config } = service;
  if (readFork(home, key)) return;
  const { path } = findWorkspace(service, mainOf(key));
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
    await erase(fork);
    throw error;
  }
  writeFork(home, fork);
}

async function erase(fork: Fork) {
  await clear(fork);
  const main = existsSync(fork.main) ? await openRepository(fork.main) : undefined;
  // An agent could have made its branch a symbolic one, leading to the user's.
  await main?.git(['update-ref', '--no-deref', '-d', `refs/heads/${branchOf(fork.key)}`]);
}

export async function removeFork({ home }: Service, key: string) {
  const fork = readFork(home, key);
  if (fork) await erase(fork);
  await rm(inboxesIn(home, key), { recursive: true, force: true });
  await rm(recordOf(home, key), { force: true });
}
