// The stored record of a fork. The file is beside the worktree, where a contained agent cannot see it.
import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import { readJsonFile, writeAtomically } from '../../../shared/base/files.ts';
import type { Home } from '../../../shared/base/home.ts';
import type { Worktree } from '../git/git.ts';

export interface Fork extends Worktree {
  key: string;
  /** The root folder of the repository's main checkout, from which the fork was made. */
  main: string;
  /** The workspace's path inside the repository, such as `packages/web/`. Empty if the workspace is the root. */
  prefix: string;
  /**
   * The commit being merged, recorded when a merge starts. After a crash, it is used to check if the merge finished.
   */
  merging?: string;
  /**
   * The branch that is being created from the fork. It is recorded so that a retry after a crash creates no second one.
   */
  branching?: { branch: string; commit: string };
}

export const worktreePathOf = (home: Home, key: string) => join(realpathSync(home.forks), key);
export const recordPathOf = (home: Home, key: string) => join(home.forks, `${key}.json`);

/** The git ref for the fork's HEAD, in a form that also works from the main checkout. */
export const headRefOf = ({ key }: Fork) => `worktrees/${key}/HEAD`;

export const readFork = (home: Home, key: string) => readJsonFile<Fork>(recordPathOf(home, key));
export const writeFork = (home: Home, fork: Fork) =>
  writeAtomically(recordPathOf(home, fork.key), JSON.stringify(fork));
