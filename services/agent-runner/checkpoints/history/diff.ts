// Compares the files before and after some turns, line by line.
import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Changes } from '../../git/changes.ts';
import type { Git } from '../../git/git.ts';
import { compareTrees, joinRecords, listChanges, sumChanges, writeTree } from '../../git/snapshot.ts';
import { isGitPath } from '../files/git-folders.ts';
import { byPath, type Change, type Entry, hasBlob, isSame } from '../files/snapshot.ts';
import { type Blobs, isLarge } from '../store/blobs.ts';
import type { Turn } from './turns.ts';

/** Whether a change is to one of the checkout's own files. A folder alone, or an ignored file, is not one. */
export function isFileChange({ location }: Pick<Turn, 'location'>, { path, before, after }: Change) {
  const kinds = [before?.kind, after?.kind];
  if (kinds.includes('ignored') || isGitPath(location, path)) return false;
  return kinds.some((kind) => kind && kind !== 'folder');
}

/** Each file's change from the first of these turns to the last, with its path from the checkout. */
function netChanges(turns: Turn[]) {
  const changes = new Map<string, Change>();
  for (const turn of turns)
    for (const change of turn.files.filter((each) => isFileChange(turn, each))) {
      const path = change.path.slice(turn.location.root.length + 1);
      changes.set(path, { path, before: (changes.get(path) ?? change).before, after: change.after });
    }
  const withoutFolder = (entry?: Entry) => (entry?.kind === 'folder' ? undefined : entry);
  return [...changes.values()]
    .map(({ path, before, after }) => ({ path, before: withoutFolder(before), after: withoutFolder(after) }))
    .filter(({ before, after }) => !isSame(before, after));
}

function gitModeOf({ kind, mode }: Entry) {
  if (kind === 'link') return '120000';
  return mode & 0o100 ? '100755' : '100644';
}

/** Whether git can show a change. It cannot without both contents, or if only bits that it ignores differ. */
function isComparable({ path, before, after }: Change) {
  if (!path || /(^|\/)\.git(\/|$)/i.test(path)) return false;
  if ([before, after].some((entry) => entry && (entry.kind === 'skipped' || isLarge(entry)))) return false;
  return !before || !after || before.id !== after.id || gitModeOf(before) !== gitModeOf(after);
}

/** Builds a tree of each side of the changes, and passes them to `use`. The trees are deleted afterwards. */
async function withTrees<Value>(
  blobs: Blobs,
  folder: string,
  changes: Change[],
  use: (git: Git, before: string, after: string) => Promise<Value>,
) {
  const scratch = join(folder, 'scratch');
  rmSync(scratch, { recursive: true, force: true });
  mkdirSync(scratch);
  const objects = { GIT_OBJECT_DIRECTORY: scratch, GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(blobs.objects) };
  const gitWithIndex =
    (name: string): Git =>
    (args, options) =>
      blobs.git(args, { ...options, env: { ...objects, GIT_INDEX_FILE: join(scratch, name) } });
  async function treeOf(side: 'before' | 'after') {
    // Git adds entries to an index far more quickly in sorted order.
    const lines = changes
      .toSorted(byPath)
      .flatMap(({ path, [side]: entry }) => (entry ? `${gitModeOf(entry)} ${entry.id}\t${path}` : []));
    await gitWithIndex(side)(['update-index', '-z', '--index-info'], { input: joinRecords(lines) });
    return writeTree(gitWithIndex(side));
  }
  try {
    const [before, after] = await Promise.all([treeOf('before'), treeOf('after')]);
    return await use(gitWithIndex('none'), before, after);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

export async function countChanges(blobs: Blobs, folder: string, turns: Turn[]) {
  const changes = netChanges(turns);
  const comparable = changes.filter(isComparable);
  const counts = sumChanges(comparable.length ? await withTrees(blobs, folder, comparable, listChanges) : []);
  return { ...counts, files: counts.files + changes.length - comparable.length };
}

export async function readDiff(blobs: Blobs, folder: string, turns: Turn[]): Promise<Changes> {
  const allChanges = netChanges(turns);
  const comparable = allChanges.filter(isComparable);
  const [changes, patch, tree] = await withTrees(blobs, folder, comparable, (git, before, after) =>
    Promise.all([listChanges(git, before, after), compareTrees(git, before, after, '--patch'), after]),
  );
  const links = comparable.flatMap(({ after }) => (hasBlob(after) && after.kind === 'link' ? after : []));
  const contentOf = await blobs.read(links);
  return {
    tree,
    changes,
    patch,
    skipped: allChanges.filter((change) => !isComparable(change)).map(({ path }) => path),
    targets: new Map(links.map((link) => [link.id, contentOf(link).toString()])),
    submodules: [],
  };
}
