// Compares a workspace's files with a commit, including the files inside submodules.
import { readdirSync } from 'node:fs';
import type { Home } from '../../../shared/base/home.ts';
import { findCommit, type Git, outputText, type Repository } from './git.ts';
import { openScratch } from './scratch.ts';
import { type Change, compareTrees, decodePath, listChanges, snapshot, writeTree } from './snapshot.ts';
import { openSubmodule } from './submodules.ts';

type Scratch = ReturnType<typeof openScratch>;

export interface Changes {
  /** The id of a tree with the current files. For a submodule, the tree records only its commit. */
  tree: string;
  /** Changed files that were not read. A submodule or nested repository ends in a slash. */
  skipped: string[];
  changes: Change[];
  patch: Buffer;
  targets: Map<string, string>;
  /** The submodules that are checked out, at any depth. */
  submodules: { path: string; repository: Repository; uncommitted: boolean }[];
}

/** The target of each changed symlink, by its object id. */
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

/** The last commit's tree, or the empty tree if there is no commit yet. */
export const headTree = (git: Git) =>
  git(['rev-parse', '--verify', 'HEAD^{tree}'])
    .catch(() => git(['hash-object', '-t', 'tree', '--stdin']))
    .then(outputText);

/** Returns a tree that contains only `tree`, in the folder `prefix`. */
async function nestTree(git: Git, prefix: string, tree: string) {
  await git(['read-tree', `--prefix=${decodePath(prefix)}`, tree]);
  return writeTree(git);
}

/** For a submodule, `prefix` is its path from the workspace, ending in a slash. */
async function compare(scratch: Scratch, repository: Repository, base: string, { keep = false, prefix = '' }) {
  const git = scratch.gitFor(repository, { keep });
  const { tree, skipped, submodules } = await snapshot(repository, git);
  const withPrefix = (id: string) => (prefix ? nestTree(scratch.gitFor(repository), prefix, id) : id);
  const [before, after] = await Promise.all([withPrefix(base), withPrefix(tree)]);
  const [changes, patch] = await Promise.all([
    listChanges(git, before, after),
    compareTrees(git, before, after, '--patch'),
  ]);
  const found: Changes = {
    tree,
    skipped: skipped.map((path) => prefix + path),
    changes,
    patch,
    targets: await readLinks(git, changes),
    submodules: [],
  };
  for (const path of submodules) {
    try {
      const submodule = await openSubmodule(repository, path);
      if (submodule) await addSubmodule(scratch, found, submodule, prefix + path);
    } catch {
      // One broken submodule must not hide the rest of the changes.
      found.skipped.push(`${prefix}${path}/`);
    }
  }
  return found;
}

/** Adds how a submodule's files differ from the commit that its parent recorded. */
async function addSubmodule(scratch: Scratch, found: Changes, repository: Repository, path: string) {
  const head = await headTree(repository.git);
  const moved = found.changes.find(({ paths }) => paths.at(-1) === path)?.submodule;
  const recorded = moved && (await findCommit(repository.git, moved.before));
  const inner = await compare(scratch, repository, recorded ?? head, { prefix: `${path}/` });
  found.skipped = found.skipped.concat(inner.skipped);
  found.changes = found.changes.concat(inner.changes);
  found.patch = Buffer.concat([found.patch, inner.patch]);
  found.targets = new Map([...found.targets, ...inner.targets]);
  const uncommitted = inner.tree !== head || inner.skipped.length > 0;
  found.submodules.push({ path, repository, uncommitted }, ...inner.submodules);
}

/** With `keep`, the tree's objects go into the repository, for a commit. */
export async function readChanges(home: Home, repository: Repository, base: string, { keep = false } = {}) {
  const scratch = openScratch(home);
  try {
    return await compare(scratch, repository, base, { keep });
  } finally {
    await scratch.remove();
  }
}

/** Whether the folder has files, and the repository around it ignores them all. */
export async function isIgnoredFolder({ git, folder, prefix }: Repository) {
  if (!prefix || !readdirSync(folder).length) return false;
  return !(await git(['ls-files', '--cached', '--others', '--exclude-standard'])).length;
}
