// Stand-ins. On Linux a sandbox protects a path by mounting over it, so for an absent path it first makes an empty file
// or folder. The agent removes these when its commands end, and Caraka removes what a killed agent leaves.
import { lstatSync, readdirSync, readlinkSync, realpathSync, rmSync } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { isStandInFile } from '../base/stand-in.ts';

/**
 * A dummy file name. Protecting `absent/.caraka-stand-in` makes the stand-in for `absent` an empty folder instead of a
 * file, which is better because git and most build tools ignore empty folders.
 */
export const STAND_IN_NAME = '.caraka-stand-in';

/** Whether the path is absent or a stand-in: an empty read-only file, or a folder that holds only stand-ins. */
export function isAbsentOrStandIn(path: string): boolean {
  try {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    if (!stats) return true;
    if (stats.isDirectory()) return readdirSync(path).every((name) => isAbsentOrStandIn(join(path, name)));
    // A stand-in is read-only, except inside `.git`, where any empty file counts as one.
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

/** Where protecting `path` could create stand-ins: at the path and at each of its parents that does not exist yet. */
export const standInsFor = (path: string): string[] => (exists(path) ? [] : [path, ...standInsFor(dirname(path))]);

/**
 * Removes the stand-ins at these paths. Call this only while no sandboxed command runs, since removing a stand-in lifts
 * its protection. A `commondir` file is removed even if it has content: it cannot be protected by a stand-in, and a
 * command could plant one to point git at its own config.
 */
export function removeStandIns(paths: string[]) {
  for (const path of paths) {
    if (!exists(path)) continue;
    const hasSymlinkedParent = realpathSync(dirname(path)) !== dirname(path);
    if (!hasSymlinkedParent && (basename(path) === 'commondir' || isAbsentOrStandIn(path)))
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

/**
 * Whether any process has a mount under `folder`. For a sandbox's temp folder, that means a command is still running.
 */
export async function isMountedAnywhere(folder: string) {
  const pids = (await readdir('/proc').catch(() => [])).filter(Number);
  // Read each mount namespace only once: its processes share their mounts, and reading those is slow.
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
