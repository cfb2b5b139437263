// How a workspace's files differ from a commit.
import type { Home } from '../../../shared/home.ts';
import type { Git, Repository } from './git.ts';
import { openScratch } from './scratch.ts';
import { type Change, compareTrees, listChanges, snapshot } from './snapshot.ts';

export type Changes = Awaited<ReturnType<typeof readChanges>>;

/** Where each link leads, by the id of its object. */
async function readLinks(git: Git, changes: Change[]) {
  const ids = changes.flatMap(({ link }) => link ?? []);
  const targets = new Map<string, string>();
  if (!ids.length) return targets;
  let rest = await git(['cat-file', '--batch=%(objectsize)'], { input: Buffer.from(ids.join('\n')) });
  for (const id of ids) {
    const start = rest.indexOf('\n') + 1;
    const end = start + Number(rest.toString('latin1', 0, start));
    targets.set(id, rest.toString('utf8', start, end));
    rest = rest.subarray(end + 1);
  }
  return targets;
}

/** With `keep`, the tree's objects go into the repository, for a commit. */
export async function readChanges(home: Home, repository: Repository, base: string, { keep = false } = {}) {
  const scratch = openScratch(home);
  try {
    const git = scratch.over(repository, { keep });
    const { tree, skipped } = await snapshot(repository, git);
    const [changes, patch] = await Promise.all([
      listChanges(git, base, tree),
      compareTrees(git, base, tree, '--patch'),
    ]);
    return { tree, skipped, changes, patch, targets: await readLinks(git, changes) };
  } finally {
    await scratch.remove();
  }
}
