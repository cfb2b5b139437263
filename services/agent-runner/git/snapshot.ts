// Records a workspace's files as a git tree, without touching the repository's own index.
import { accessSync, constants, lstatSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type Git, outputText, type Repository } from './git.ts';

/** Limits on what a snapshot reads, so that a data set or an unignored node_modules is not copied on every turn. */
const LIMITS = { fileBytes: 8 * 2 ** 20, bytes: 64 * 2 ** 20, files: 2000 };
const SUBMODULE = '160000';
const LINK = '120000';

/** A file name need not be UTF-8, so paths from git are kept as Latin-1 strings, one byte to a character. */
export const pathBytes = (path: string) => Buffer.from(path, 'latin1');
export const encodePath = (name: string) => Buffer.from(name).toString('latin1');
export const decodePath = (path: string) => pathBytes(path).toString();
export const splitRecords = (output: Buffer) => output.toString('latin1').split('\0').slice(0, -1);
export const joinRecords = (items: string[]) => pathBytes(items.map((item) => `${item}\0`).join(''));

/** Undefined if the path does not exist, or one of its parent folders is a symlink. */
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
export async function snapshot(repository: Repository, scratch: Git) {
  const { git, folder } = repository;
  const [staged, ...changed] = await Promise.all([
    git(['ls-files', '-z', '--stage']),
    git(['ls-files', '-z', '--modified']),
    git(['ls-files', '-z', '--others', '--exclude-standard']),
  ]);
  const dirty = new Set(changed.flatMap(splitRecords));
  const entries = new Map<string, string>();
  for (const record of splitRecords(staged)) {
    const tab = record.indexOf('\t');
    entries.set(record.slice(tab + 1), record.slice(0, tab - 2));
    if (record[tab - 1] !== '0') dirty.add(record.slice(tab + 1));
  }

  const toRead: string[] = [];
  const skipped: string[] = [];
  let bytes = 0;
  for (const path of dirty) {
    const found = inspectPath(folder, path);
    const size = found?.stats.size ?? 0;
    if (found?.stats.isDirectory() && entries.get(path)?.startsWith(SUBMODULE)) toRead.push(path);
    else if (!found || (found.stats.isDirectory() && entries.has(path))) entries.delete(path);
    else if (!found.readable || size > LIMITS.fileBytes || bytes + size > LIMITS.bytes || toRead.length >= LIMITS.files)
      skipped.push(path);
    else {
      toRead.push(path);
      bytes += size;
    }
  }

  const prefix = encodePath(repository.prefix);
  const listing = [...entries].map(([path, entry]) => `${entry}\t${prefix}${path}`);
  await scratch(['update-index', '-z', '--index-info'], { input: joinRecords(listing) });
  if (toRead.length)
    await scratch(['update-index', '-z', '--add', '--remove', '--replace', '--stdin'], { input: joinRecords(toRead) });
  const submodules = [...entries].filter(([, entry]) => entry.startsWith(SUBMODULE)).map(([path]) => path);
  return { tree: await writeTree(scratch), skipped, submodules };
}

export const writeTree = async (scratch: Git) => outputText(await scratch(['write-tree', '--missing-ok']));

export interface Change {
  /** One path, or for a rename the old path and then the new. */
  paths: string[];
  /** Git's letter: A, D, M, R or T. */
  status: string;
  /** Whether the file is neither a symlink nor a submodule, both before and after. */
  regular: boolean;
  /** If the file is now a symlink, the id of the object that holds its target. */
  link?: string;
  /** If the path is now a submodule, its old object id and its new commit. */
  submodule?: { before: string; after: string };
  binary: boolean;
  added: number;
  removed: number;
}

export const compareTrees = (git: Git, before: string, after: string, ...format: string[]) =>
  git(['diff-tree', '-r', '-M', '--relative', ...format, before, after, '--', '.']);

/** Lists the changes between two trees, in the same order as their patch. */
export async function listChanges(git: Git, before: string, after: string) {
  const fields = splitRecords(await compareTrees(git, before, after, '-z', '--raw', '--numstat')).reverse();
  const take = () => fields.pop() ?? '';
  const rawChanges = [];
  while (fields.at(-1)?.startsWith(':')) {
    const [oldMode = '', newMode = '', oldId = '', id = '', [status = 'M'] = ''] = take().slice(1).split(' ');
    const regular = [oldMode, newMode].every((mode) => /^[01]0/.test(mode));
    const link = newMode === LINK ? id : undefined;
    const submodule = newMode === SUBMODULE ? { before: oldId, after: id } : undefined;
    rawChanges.push({ status, regular, link, submodule, paths: status === 'R' ? [take(), take()] : [take()] });
  }
  return rawChanges.map((raw): Change => {
    const [added, removed] = take().split('\t');
    if (raw.status === 'R') fields.length -= 2;
    return { ...raw, binary: added === '-', added: Number(added) || 0, removed: Number(removed) || 0 };
  });
}

export const sumChanges = (changes: Change[]) => ({
  files: changes.length,
  added: changes.reduce((sum, change) => sum + change.added, 0),
  removed: changes.reduce((sum, change) => sum + change.removed, 0),
});
