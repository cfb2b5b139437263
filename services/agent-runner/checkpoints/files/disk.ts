// Reads files that an agent may have replaced with a link or a pipe. Paths are Latin-1 strings.
import { closeSync, constants, fstatSync, lstatSync, openSync, readFileSync, realpathSync } from 'node:fs';
import { pathBytes } from '../../git/snapshot.ts';
import { parentOf } from './snapshot.ts';

const MAX_READ_BYTES = 256 * 2 ** 20;

/** Converts a Latin-1 path to a Buffer for Node's file functions. An ASCII path stays a string, which is faster. */
export const toFsPath = (path: string) => (/[\x80-\xff]/.test(path) ? pathBytes(path) : path);

/** Runs a file operation. Undefined if the path is gone, unreadable or not of the expected type. */
export function ifAccessible<Value>(operation: () => Value) {
  try {
    return operation();
  } catch (error) {
    const { code = '' } = error as NodeJS.ErrnoException;
    if (!/^E(NOENT|NOTDIR|ACCES|PERM|LOOP|NXIO|INVAL|NAMETOOLONG)$/.test(code)) throw error;
  }
}

export const statsOf = (path: string) => ifAccessible(() => lstatSync(toFsPath(path), { throwIfNoEntry: false }));
export const realPathOf = (path: string) => ifAccessible(() => realpathSync.native(toFsPath(path), 'latin1'));

/** Whether a path's parent folder exists, and is reached without following any symlink. */
export function hasRealParent(path: string) {
  const parent = parentOf(path) || '/';
  return realPathOf(parent) === parent;
}

/** Passes an open regular file to `use`. Undefined if the path is anything else, or cannot be opened. */
export function withFile<Value>(path: string, use: (descriptor: number, size: number) => Value) {
  const flags = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK;
  const descriptor = ifAccessible(() => openSync(toFsPath(path), flags));
  if (descriptor === undefined) return undefined;
  try {
    const stats = fstatSync(descriptor);
    return stats.isFile() ? use(descriptor, stats.size) : undefined;
  } finally {
    closeSync(descriptor);
  }
}

/** A regular file's bytes as a Latin-1 string, which is empty if it cannot be read. */
export const readBytes = (path: string) =>
  withFile(path, (descriptor, size) => (size > MAX_READ_BYTES ? '' : readFileSync(descriptor, 'latin1'))) ?? '';
