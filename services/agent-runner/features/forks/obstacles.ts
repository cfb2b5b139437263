// What can keep a fork's work from being committed or merged, and how its agent could resolve that.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Service } from '../../../../shared/runtime/service.ts';
import { Problem } from '../../base/problem.ts';
import type { Git } from '../../git/git.ts';
import { decodePath, joinRecords, splitRecords } from '../../git/snapshot.ts';
import { unmergeableRepositories } from './leftovers.ts';
import type { Inspection } from './review.ts';
import { forkTexts } from './texts.ts';
import { worktreeGitDirOf } from './worktree.ts';

type Obstacle = keyof typeof forkTexts.en.obstacles;

const MAX_FILES_IN_TASK = 50;
/** The files that exist in a worktree's git folder while a merge, rebase, cherry-pick or revert is unfinished. */
const UNFINISHED_OPERATION_FILES = ['MERGE_HEAD', 'CHERRY_PICK_HEAD', 'REVERT_HEAD', 'rebase-merge', 'rebase-apply'];

/** What to ask of the agent. The other obstacles lie outside the fork, or need the user's own tools. */
const REMEDIES: Partial<Record<Obstacle, (branch: string) => string>> = {
  conflict: (branch) =>
    `Commit your work, merge the local branch ${JSON.stringify(branch)} into yours, resolve the conflicts so that the intent of both sides is kept, and commit the merge. These files conflict:`,
  unfinished: () =>
    'Git is in the middle of a merge, rebase or the like. Finish it, with any conflicts resolved. It concerns these files:',
  unread: () => 'These uncommitted files are too large, too many or unreadable. Commit, ignore or delete them:',
  nested: () =>
    'These are submodules or nested repositories with work that cannot be carried over. Push that work from the submodule, move the files into this repository, or undo it:',
  home: () => "These files would land in Caraka's own folder. Move or delete them:",
};

/** A problem that the fork's agent could resolve, if it were given `task`. */
export class ResolvableProblem extends Problem {
  constructor(
    message: string,
    readonly task: string,
  ) {
    super(message);
  }
}

/** Returns a function that takes an obstacle and the paths that it affects, and throws a Problem if there are any. */
export const createRefuser =
  ({ config, scrubber }: Service, { into, worktree }: Inspection) =>
  (obstacle: Obstacle, paths: string[]) => {
    if (!paths.length) return;
    const texts = forkTexts[config.language];
    const fileNames = [...new Set(paths)].map((path) => scrubber.scrub(decodePath(path)));
    const message = texts.becauseOfFiles(texts.obstacles[obstacle](into, worktree.folder), fileNames);
    const remedy = REMEDIES[obstacle]?.(into);
    if (!remedy) throw new Problem(message);
    const listedNames = JSON.stringify(fileNames.slice(0, MAX_FILES_IN_TASK));
    throw new ResolvableProblem(
      message,
      `Your work in this worktree cannot be taken over yet. ${remedy} ${listedNames}`,
    );
  };

/** Returns the paths that have a git filter, such as LFS. Caraka never runs filters, so it cannot commit these files. */
async function pathsWithFilter(git: Git, paths: string[]) {
  const fields = splitRecords(await git(['check-attr', '-z', '--stdin', 'filter'], { input: joinRecords(paths) }));
  return paths.filter((_, index) => !/^(unspecified|unset)$/.test(fields[index * 3 + 2] ?? ''));
}

/** Returns the paths that an unfinished merge or rebase concerns: its conflicts, or else all of the fork's changes. */
async function unfinishedPaths({ fork, worktree, changes }: Inspection) {
  const conflicts = splitRecords(await worktree.git(['ls-files', '-z', '--unmerged']));
  if (conflicts.length) return conflicts.map((record) => record.slice(record.indexOf('\t') + 1));
  const isUnfinished = UNFINISHED_OPERATION_FILES.some((name) => existsSync(join(worktreeGitDirOf(fork), name)));
  return isUnfinished ? changes.flatMap(({ paths }) => paths) : [];
}

/** Throws a Problem if a commit of these changed paths would lose some of the fork's work. */
export async function refuseLossyCommit(service: Service, inspection: Inspection, paths: string[]) {
  const { main, worktree, skipped } = inspection;
  const refuseIfAny = createRefuser(service, inspection);
  refuseIfAny('unfinished', await unfinishedPaths(inspection));
  refuseIfAny('nested', await unmergeableRepositories(worktree, inspection));
  refuseIfAny('unread', skipped);
  refuseIfAny('filtered', (await Promise.all([main, worktree].map(({ git }) => pathsWithFilter(git, paths)))).flat());
}
