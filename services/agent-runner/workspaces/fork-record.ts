// What Caraka knows of a fork. It is kept beside the worktree, where a contained agent cannot see it.
import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import { readRecord, writeAtomically } from '../../../shared/base/files.ts';
import type { Home } from '../../../shared/base/home.ts';
import type { Worktree } from '../git/git.ts';

export interface Fork extends Worktree {
  key: string;
  /** The top of the main checkout. */
  main: string;
  /** The path from either top to the workspace. */
  prefix: string;
  /** The commit that was about to be merged, so that a repeat can tell whether it was. */
  merging?: string;
}

export const topOf = (home: Home, key: string) => join(realpathSync(home.forks), key);
export const recordOf = (home: Home, key: string) => join(home.forks, `${key}.json`);

/** The name by which the main repository knows the worktree's HEAD. */
export const headOf = ({ key }: Fork) => `worktrees/${key}/HEAD`;

export const readFork = (home: Home, key: string) => readRecord<Fork>(recordOf(home, key));
export const writeFork = (home: Home, fork: Fork) => writeAtomically(recordOf(home, fork.key), JSON.stringify(fork));
