// Compares a workspace's files with a commit, including the files inside submodules.
import { readdirSync } from 'node:fs';
import { findCommit, type Git, outputText, type Repository } from './git.ts';
import { readObjects } from './objects.ts';
import type { Scratch } from './scratch.ts';
import { type Change, compareTrees, decodePath, listChanges, snapshot, writeTree } from './snapshot.ts';
import { openSubmodule } from './submodules.ts';

export interface Changes {
  /** The id of a tree with the current files. For a submodule, the tree records only its commit. */
  tree: string;
  /** Changed paths that were unreadable or over the size limits. A submodule or nested repository ends in a slash. */
  skipped: string[];
  changes: Change[];
  patch: Buffer;
  /** The target of each changed symlink, by the symlink's git object id. */
  targets: Map<string, string>;
  /** The submodules that are checked out, at any depth. */
  submodules: { path: string; repository: Repository; uncommitted: boolean }[];
}

/** The target of each changed symlink, by its object id. */
async function readSymlinkTargets(git: Git, changes: Change[]) {
  const objectIds = changes.flatMap(({ link }) => link ?? []);
  return new Map([...(await readObjects(git, objectIds))].map(([id, target]) => [id, target.toString()]));
}

/** The last commit's tree, or the empty tree if there is no commit yet. */
export const headTree = (git: Git) =>
  git(['rev-parse', '--verify', 'HEAD^{tree}'])
    .catch(() => git(['hash-object', '-t', 'tree', '--stdin']))
    .then(outputText);

/**
 * Resolves a revision that a user typed to the commit to diff against, or undefined if it is unknown. A branch resolves
 * to its merge base with `head`, so that the branch's newer commits do not show as removals.
 */
export async function findBase(git: Git, revision: string, head = 'HEAD') {
  const commit = await findCommit(git, revision);
  if (!commit) return undefined;
  const fullName = outputText(
    await git(['rev-parse', '--verify', '--symbolic-full-name', '--end-of-options', revision]),
  );
  const isBranch = /^refs\/(?:heads|remotes)\//.test(fullName);
  // `merge-base` fails if the two have no history in common.
  const base = isBranch ? await git(['merge-base', commit, head]).then(outputText, () => commit) : commit;
  return { commit: base, isMergeBase: base !== commit };
}

/** Returns a tree that contains only `tree`, in the folder `prefix`. */
async function nestTree(git: Git, prefix: string, tree: string) {
  await git(['read-tree', `--prefix=${decodePath(prefix)}`, tree]);
  return writeTree(git);
}

/**
 * Reads how a repository's files differ from the commit `base`. The files are stored as git objects in the scratch
 * folder, or if `keep` is true in the repository, so that they can be committed later. If the repository is a
 * submodule, `prefix` is its path from the workspace, such as `vendor/lib/`.
 */
export async function readChanges(
  scratch: Scratch,
  repository: Repository,
  base: string,
  { keep: shouldKeepObjects = false, prefix = '' } = {},
) {
  const git = scratch.gitFor(repository, { keep: shouldKeepObjects });
  const { tree, skipped, submodules } = await snapshot(repository, git);
  const nestUnderPrefix = (id: string) => (prefix ? nestTree(scratch.gitFor(repository), prefix, id) : id);
  const [baseTree, currentTree] = await Promise.all([nestUnderPrefix(base), nestUnderPrefix(tree)]);
  const [changes, patch] = await Promise.all([
    listChanges(git, baseTree, currentTree),
    compareTrees(git, baseTree, currentTree, '--patch'),
  ]);
  const changeSet: Changes = {
    tree,
    skipped: skipped.map((path) => prefix + path),
    changes,
    patch,
    targets: await readSymlinkTargets(git, changes),
    submodules: [],
  };
  for (const path of submodules) {
    try {
      const submodule = await openSubmodule(repository, path);
      if (submodule) await addSubmodule(scratch, changeSet, submodule, prefix + path);
    } catch {
      // List a submodule that cannot be read as skipped, so that the other changes are still shown.
      changeSet.skipped.push(`${prefix}${path}/`);
    }
  }
  return changeSet;
}

/** Adds the changes inside a submodule to `changeSet`, measured from the commit that its parent repository recorded. */
async function addSubmodule(scratch: Scratch, changeSet: Changes, repository: Repository, path: string) {
  const head = await headTree(repository.git);
  const commitChange = changeSet.changes.find(({ paths }) => paths.at(-1) === path)?.submodule;
  const recordedCommit = commitChange && (await findCommit(repository.git, commitChange.before));
  const submoduleChanges = await readChanges(scratch, repository, recordedCommit ?? head, { prefix: `${path}/` });
  changeSet.skipped = changeSet.skipped.concat(submoduleChanges.skipped);
  changeSet.changes = changeSet.changes.concat(submoduleChanges.changes);
  changeSet.patch = Buffer.concat([changeSet.patch, submoduleChanges.patch]);
  changeSet.targets = new Map([...changeSet.targets, ...submoduleChanges.targets]);
  const hasUncommittedWork = submoduleChanges.tree !== head || submoduleChanges.skipped.length > 0;
  changeSet.submodules.push({ path, repository, uncommitted: hasUncommittedWork }, ...submoduleChanges.submodules);
}

/** Whether the folder has files, and the repository around it ignores them all. */
export async function isIgnoredFolder({ git, folder, prefix }: Repository) {
  if (!prefix || !readdirSync(folder).length) return false;
  return !(await git(['ls-files', '--cached', '--others', '--exclude-standard'])).length;
}
