// A workspace's files as a git tree. The index and objects for it go to a scratch folder, never to the repository.
import { accessSync, constants, lstatSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type Git, lineOf, type Repository } from './git.ts';

/** A data set or an unignored node_modules must not be copied on every turn. */
const MOST = { fileBytes: 8 * 2 ** 20, bytes: 64 * 2 ** 20, files: 2000 };
const SUBMODULE = '160000';
const LINK = '120000';

/** A name need not be UTF-8, so paths are held one byte to a character until they are shown. */
export const bytesOf = (path: string) => Buffer.from(path, 'latin1');
export const pathOf = (name: string) => Buffer.from(name).toString('latin1');
export const nameOf = (path: string) => bytesOf(path).toString();
export const records = (output: Buffer) => output.toString('latin1').split('\0').slice(0, -1);
export const toInput = (items: string[]) => bytesOf(items.map((item) => `${item}\0`).join(''));

/** Undefined if nothing is there, or only behind a link to a folder. */
export function inspect(folder: string, path: string) {
  try {
    const whole = join(pathOf(realpathSync(folder)), path);
    if (realpathSync.native(bytesOf(dirname(whole)), 'latin1') !== dirname(whole)) return;
    const stats = lstatSync(bytesOf(whole));
    return { stats, readable: stats.isSymbolicLink() || (stats.isFile() && canRead(whole)) };
  } catch {
    return;
  }
}

function canRead(path: string) {
  try {
    accessSync(bytesOf(path), constants.R_OK);
    return true;
  } catch {
    return false;
  }
}

/** Tracked and untracked files alike, but not ignored ones. `skipped` are changed files that were not read. */
export async function snapshot(repository: Repository, scratch: Git) {
  const { git, folder } = repository;
  const [staged, ...changed] = await Promise.all([
    git(['ls-files', '-z', '--stage']),
    git(['ls-files', '-z', '--modified']),
    git(['ls-files', '-z', '--others', '--exclude-standard']),
  ]);
  const dirty = new Set(changed.flatMap(records));
  const entries = new Map<string, string>();
  for (const record of records(staged)) {
    const tab = record.indexOf('\t');
    entries.set(record.slice(tab + 1), record.slice(0, tab - 2));
    if (record[tab - 1] !== '0') dirty.add(record.slice(tab + 1));
  }

  const read: string[] = [];
  const skipped: string[] = [];
  let bytes = 0;
  for (const path of dirty) {
    const found = inspect(folder, path);
    const size = found?.stats.size ?? 0;
    if (found?.stats.isDirectory() && entries.get(path)?.startsWith(SUBMODULE)) read.push(path);
    else if (!found || (found.stats.isDirectory() && entries.has(path))) entries.delete(path);
    else if (!found.readable || size > MOST.fileBytes || bytes + size > MOST.bytes || read.length >= MOST.files)
      skipped.push(path);
    else {
      read.push(path);
      bytes += size;
    }
  }

  const prefix = pathOf(repository.prefix);
  const listing = [...entries].map(([path, entry]) => `${entry}\t${prefix}${path}`);
  await scratch(['update-index', '-z', '--index-info'], { input: toInput(listing) });
  if (read.length)
    await scratch(['update-index', '-z', '--add', '--remove', '--replace', '--stdin'], { input: toInput(read) });
  const submodules = [...entries].filter(([, entry]) => entry.startsWith(SUBMODULE)).map(([path]) => path);
  return { tree: await writeTree(scratch), skipped, submodules };
}

export const writeTree = async (scratch: Git) => lineOf(await scratch(['write-tree', '--missing-ok']));

export interface Change {
  /** Two if the file was renamed: the old path, then the new. */
  paths: string[];
  /** Git's letter: A, D, M, R or T. */
  status: string;
  /** Neither a link nor a submodule, before or after. */
  regular: boolean;
  /** If it is a link now, the id of the object that holds its target. */
  link?: string;
  /** If it is a submodule now, the id that it had and the commit that it has. */
  submodule?: { before: string; after: string };
  binary: boolean;
  added: number;
  removed: number;
}

export const compareTrees = (git: Git, before: string, after: string, ...format: string[]) =>
  git(['diff-tree', '-r', '-M', '--relative', ...format, before, after, '--', '.']);

/** In the order in which a patch has them. */
export async function listChanges(git: Git, before: string, after: string) {
  const fields = records(await compareTrees(git, before, after, '-z', '--raw', '--numstat')).reverse();
  const take = () => fields.pop() ?? '';
  const heads = [];
  while (fields.at(-1)?.startsWith(':')) {
    const [oldMode = '', newMode = '', oldId = '', id = '', [status = 'M'] = ''] = take().slice(1).split(' ');
    const regular = [oldMode, newMode].every((mode) => /^[01]0/.test(mode));
    const link = newMode === LINK ? id : undefined;
    const submodule = newMode === SUBMODULE ? { before: oldId, after: id } : undefined;
    heads.push({ status, regular, link, submodule, paths: status === 'R' ? [take(), take()] : [take()] });
  }
  return heads.map((head): Change => {
    const [added, removed] = take().split('\t');
    if (head.status === 'R') fields.length -= 2;
    return { ...head, binary: added === '-', added: Number(added) || 0, removed: Number(removed) || 0 };
  });
}

export const total = (changes: Change[]) => ({
  files: changes.length,
  added: changes.reduce((sum, change) => sum + change.added, 0),
  removed: changes.reduce((sum, change) => sum + change.removed, 0),
});
