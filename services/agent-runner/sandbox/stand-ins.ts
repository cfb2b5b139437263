// Stand-ins. On Linux a sandbox protects a path by mounting over it, so for an absent path it first makes an empty file
// or folder. The agent removes these when its commands end, and Caraka removes what a killed agent leaves.
import { lstatSync, readdirSync, readlinkSync, realpathSync, rmSync } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { isStandInFile } from '../base/stand-in.ts';

/**
 * Protecting this name inside an absent path makes that path's stand-in an empty folder instead of a file. Git and most
 * build tools ignore an empty folder.
 */
export const STAND_IN_NAME = '.caraka-stand-in';

/** Whether the path is absent or a stand-in: an empty read-only file, or a folder that holds only stand-ins. */
export function isAbsentOrStandIn(path: string): boolean {
  try {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    if (!stats) return true;
    if (stats.isDirectory()) return readdirSync(path).every((name) => isAbsentOrStandIn(join(path, name)));
    // Only in git's own folder can a stand-in be writable.
    return isStandInFile(path, stats) || (path.includes('/.git/') && stats.isFile() && stats.size === 0);
  } catch {
    return false;
  }
}

export const exists = (path: string) => {
  try {
    return lstatSync(path, { throwIfNoEntry: false }) !== undefined;
  } catch {
    return false;
  }
};

/** The paths at which stand-ins could appear when `path` is protected: itself and its parents, where absent. */
export const standInsFor = (path: string): string[] => (exists(path) ? [] : [path, ...standInsFor(dirname(path))]);

/**
 * Removes the stand-ins at these paths. Call it only while no confined command runs, since removing a stand-in lifts
 * its protection. A `commondir` is removed whatever it holds: it cannot have a stand-in, and a command that plants one
 * points git at a config of its own.
 */
export function removeStandIns(paths: string[]) {
  for (const path of paths) {
    if (!exists(path)) continue;
    const isThroughLink = realpathSync(dirname(path)) !== dirname(path);
    if (!isThroughLink && (basename(path) === 'commondir' || isAbsentOrStandIn(path)))
      rmSync(path, { recursive: true, force: true });
  }
}

function mountNamespaceOf(pid: string) {
  try {
    return readlinkSync(`/proc/${pid}/ns/mnt`);
  } catch {
    // The process has ended, or is another user's.
    return undefined;
  }
}

/** Whether any process has a mount under this folder. Every confined command has one under its temp folder. */
export async function isMountedAnywhere(folder: string) {
  const pids = (await readdir('/proc').catch(() => [])).filter(Number);
  // Processes in one namespace have the same mounts, and reading those is slow.
  const checkedNamespaces = new Set([mountNamespaceOf('self')]);
  for (const pid of pids) {
    const namespace = mountNamespaceOf(pid);
    if (!namespace || checkedNamespaces.has(namespace)) continue;
    const mounts = await readFile(`/proc/${pid}/mountinfo`, 'utf8').catch(() => '');
    if (mounts.includes(` ${folder}/`)) return true;
    if (mounts) checkedNamespaces.add(namespace);
  }
  return false;
}
