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

/** Whether a change counts as a changed file. Folders, ignored files and git's own files do not count. */
export function isFileChange({ location }: Pick<Turn, 'location'>, { path, before, after }: Change) {
  const kinds = [before?.kind, after?.kind];
  if (kinds.includes('ignored') || isGitPath(location, path)) return false;
  return kinds.some((kind) => kind && kind !== 'folder');
}

/** Merges the turns' changes into one net change per file. The paths are relative to the checkout. */
function netChanges(turns: Turn[]) {
  const changes = new Map<string, Change>();
  for (const turn of turns)
    for (const change of turn.files.filter((each) => isFileChange(turn, each))) {
      const path = change.path.slice(turn.location.root.length + 1);
      changes.set(path, { path, before: (changes.get(path) ?? change).before, after: change.after });
    }
  const unlessFolder = (entry?: Entry) => (entry?.kind === 'folder' ? undefined : entry);
  return [...changes.values()]
    .map(({ path, before, after }) => ({ path, before: unlessFolder(before), after: unlessFolder(after) }))
    .filter(({ before, after }) => !isSame(before, after));
}

function gitModeOf({ kind, mode }: Entry) {
  if (kind === 'link') return '120000';
  return mode & 0o100 ? '100755' : '100644';
}

/**
 * Whether git can diff a change. It cannot if the file was skipped or is large, or if the only change is to permission
 * bits that git does not track.
 */
function isComparable({ path, before, after }: Change) {
  if (!path || /(^|\/)\.git(\/|$)/i.test(path)) return false;
  if ([before, after].some((entry) => entry && (entry.kind === 'skipped' || isLarge(entry)))) return false;
  return !before || !after || before.id !== after.id || gitModeOf(before) !== gitModeOf(after);
}

/** Builds two temporary git trees, with the files before and after the changes, and passes their ids to `use`. */
async function withTrees<Value>(
  blobs: Blobs,
  folder: string,
  changes: Change[],
  use: (git: Git, before: string, after: string) => Promise<Value>,
) {
  const scratchFolder = join(folder, 'scratch');
  rmSync(scratchFolder, { recursive: true, force: true });
  mkdirSync(scratchFolder);
  const objectFolderEnv = {
    GIT_OBJECT_DIRECTORY: scratchFolder,
    GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(blobs.objects),
  };
  const gitWithIndex =
    (name: string): Git =>
    (args, options) =>
      blobs.git(args, { ...options, env: { ...objectFolderEnv, GIT_INDEX_FILE: join(scratchFolder, name) } });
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
    rmSync(scratchFolder, { recursive: true, force: true });
  }
}

const uncomparablePathsOf = (changes: Change[]) =>
  changes.filter((change) => !isComparable(change)).map(({ path }) => path);

export async function listFiles(blobs: Blobs, folder: string, turns: Turn[]) {
  const allChanges = netChanges(turns);
  const comparableChanges = allChanges.filter(isComparable);
  const changes = comparableChanges.length ? await withTrees(blobs, folder, comparableChanges, listChanges) : [];
  return { changes, skipped: uncomparablePathsOf(allChanges) };
}

export async function countChanges(blobs: Blobs, folder: string, turns: Turn[]) {
  const { changes, skipped } = await listFiles(blobs, folder, turns);
  return { ...sumChanges(changes), files: changes.length + skipped.length };
}

export async function readDiff(blobs: Blobs, folder: string, turns: Turn[]): Promise<Changes> {
  const allChanges = netChanges(turns);
  const comparableChanges = allChanges.filter(isComparable);
  const [changes, patch, tree] = await withTrees(blobs, folder, comparableChanges, (git, before, after) =>
    Promise.all([listChanges(git, before, after), compareTrees(git, before, after, '--patch'), after]),
  );
  const links = comparableChanges.flatMap(({ after }) => (hasBlob(after) && after.kind === 'link' ? after : []));
  const contentOf = await blobs.read(links);
  return {
    tree,
    changes,
    patch,
    skipped: uncomparablePathsOf(allChanges),
    targets: new Map(links.map((link) => [link.id, contentOf(link).toString()])),
    submodules: [],
  };
}
