// Records a workspace's files as a git tree, without touching the repository's own index.
import { accessSync, constants, lstatSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isStandInFile } from '../base/stand-in.ts';
import { type Git, outputText, type Repository } from './git.ts';

/** Limits on what a snapshot reads, so that a data set or an unignored node_modules is not copied on every turn. */
const SNAPSHOT_LIMITS = { fileBytes: 8 * 2 ** 20, bytes: 64 * 2 ** 20, files: 2000 };
const SUBMODULE_MODE = '160000';
const SYMLINK_MODE = '120000';
const EXECUTABLE_MODE = '100755';

/** A file name need not be UTF-8, so paths from git are kept as Latin-1 strings, one byte to a character. */
export const pathBytes = (path: string) => Buffer.from(path, 'latin1');
export const encodePath = (name: string) => Buffer.from(name).toString('latin1');
export const decodePath = (path: string) => pathBytes(path).toString();
export const splitRecords = (output: Buffer) => output.toString('latin1').split('\0').slice(0, -1);
export const joinRecords = (items: string[]) => pathBytes(items.map((item) => `${item}\0`).join(''));

/**
 * Returns a path's stats and whether it is readable. Undefined if the path does not exist, or one of its parent folders
 * is a symlink.
 */
export function inspectPath(folder: string, path: string) {
  try {
    const fullPath = join(encodePath(realpathSync(folder)), path);
    if (realpathSync.native(pathBytes(dirname(fullPath)), 'latin1') !== dirname(fullPath)) return;
    const stats = lstatSync(pathBytes(fullPath));
    return { stats, readable: stats.isSymbolicLink() || (stats.isFile() && canRead(fullPath)) };
  } catch {
    return;
  }
}

function canRead(path: string) {
  try {
    accessSync(pathBytes(path), constants.R_OK);
    return true;
  } catch {
    return false;
  }
}

/**
 * Snapshots tracked and untracked files, but not ignored ones. `skipped` lists the changed files that were not read.
 */
export async function snapshot(repository: Repository, scratchGit: Git) {
  const { git, folder } = repository;
  const [indexListing, ...changeListings] = await Promise.all([
    git(['ls-files', '-z', '--stage']),
    git(['ls-files', '-z', '--modified']),
    git(['ls-files', '-z', '--others', '--exclude-standard']),
  ]);
  const dirtyPaths = new Set(changeListings.flatMap(splitRecords));
  const indexEntries = new Map<string, string>();
  for (const record of splitRecords(indexListing)) {
    const tabIndex = record.indexOf('\t');
    indexEntries.set(record.slice(tabIndex + 1), record.slice(0, tabIndex - 2));
    if (record[tabIndex - 1] !== '0') dirtyPaths.add(record.slice(tabIndex + 1));
  }

  const pathsToRead: string[] = [];
  const skippedPaths: string[] = [];
  let totalBytes = 0;
  for (const path of dirtyPaths) {
    const pathInfo = inspectPath(folder, path);
    if (pathInfo && !indexEntries.has(path) && isStandInFile(path, pathInfo.stats)) continue;
    const size = pathInfo?.stats.size ?? 0;
    if (pathInfo?.stats.isDirectory() && indexEntries.get(path)?.startsWith(SUBMODULE_MODE)) pathsToRead.push(path);
    else if (!pathInfo || (pathInfo.stats.isDirectory() && indexEntries.has(path))) indexEntries.delete(path);
    else if (
      !pathInfo.readable ||
      size > SNAPSHOT_LIMITS.fileBytes ||
      totalBytes + size > SNAPSHOT_LIMITS.bytes ||
      pathsToRead.length >= SNAPSHOT_LIMITS.files
    )
      skippedPaths.push(path);
    else {
      pathsToRead.push(path);
      totalBytes += size;
    }
  }

  const prefix = encodePath(repository.prefix);
  const indexInfoLines = [...indexEntries].map(([path, entry]) => `${entry}\t${prefix}${path}`);
  await scratchGit(['update-index', '-z', '--index-info'], { input: joinRecords(indexInfoLines) });
  if (pathsToRead.length)
    await scratchGit(['update-index', '-z', '--add', '--remove', '--replace', '--stdin'], {
      input: joinRecords(pathsToRead),
    });
  const submodules = [...indexEntries].filter(([, entry]) => entry.startsWith(SUBMODULE_MODE)).map(([path]) => path);
  return { tree: await writeTree(scratchGit), skipped: skippedPaths, submodules };
}

export const writeTree = async (scratchGit: Git) => outputText(await scratchGit(['write-tree', '--missing-ok']));

export interface Change {
  /** One path, or for a rename the old path and then the new. */
  paths: string[];
  /** Git's status letter: A (added), D (deleted), M (modified), R (renamed) or T (type changed). */
  status: string;
  /** Whether the path is an ordinary file, not a symlink or a submodule, both before and after the change. */
  regular: boolean;
  /** If the file is now a symlink, the id of the object that holds its target. */
  link?: string;
  /** If the path is now a submodule, its old object id and its new commit. */
  submodule?: { before: string; after: string };
  /** The object ids of the two versions. A new file has no `before`, and a deleted one no `after`. */
  objects: { before?: string; after?: string };
  /** Set only if the file's executable bit changed. */
  madeExecutable?: boolean;
  binary: boolean;
  added: number;
  removed: number;
}

export const compareTrees = (git: Git, oldTree: string, newTree: string, ...format: string[]) =>
  git(['diff-tree', '-r', '-M', '--relative', ...format, oldTree, newTree, '--', '.']);

/** Lists the changes between two trees, in the same order as their patch. */
export async function listChanges(git: Git, oldTree: string, newTree: string) {
  const fields = splitRecords(await compareTrees(git, oldTree, newTree, '-z', '--raw', '--numstat')).reverse();
  const nextField = () => fields.pop() ?? '';
  const rawChanges = [];
  while (fields.at(-1)?.startsWith(':')) {
    const [oldMode = '', newMode = '', oldId = '', id = '', [status = 'M'] = ''] = nextField().slice(1).split(' ');
    const isRegularFile = [oldMode, newMode].every((mode) => /^[01]0/.test(mode));
    const link = newMode === SYMLINK_MODE ? id : undefined;
    const submodule = newMode === SUBMODULE_MODE ? { before: oldId, after: id } : undefined;
    rawChanges.push({
      status,
      regular: isRegularFile,
      link,
      submodule,
      objects: { before: status === 'A' ? undefined : oldId, after: status === 'D' ? undefined : id },
      madeExecutable: status === 'A' || status === 'D' || oldMode === newMode ? undefined : newMode === EXECUTABLE_MODE,
      paths: status === 'R' ? [nextField(), nextField()] : [nextField()],
    });
  }
  return rawChanges.map((rawChange): Change => {
    const [added, removed] = nextField().split('\t');
    if (rawChange.status === 'R') fields.length -= 2;
    return { ...rawChange, binary: added === '-', added: Number(added) || 0, removed: Number(removed) || 0 };
  });
}

export const sumChanges = (changes: Change[]) => ({
  files: changes.length,
  added: changes.reduce((sum, change) => sum + change.added, 0),
  removed: changes.reduce((sum, change) => sum + change.removed, 0),
});
