// Lets git do the slow part of a large scan. Git compares files' stats with an index several times faster than Node
// can, so the files that have stopped changing are listed in an index of Caraka's own.
import { lstatSync } from 'node:fs';
import type { Git } from '../../git/git.ts';
import { decodePath, encodePath, splitRecords } from '../../git/snapshot.ts';
import { ifAccessible, toFsPath } from '../files/disk.ts';
import { emptyIndex, formatIndex, newRecord } from '../files/git-index.ts';
import { type Entry, isWithin, nameOf, parentOf, type Snapshot, unwatchedEntriesOf } from '../files/snapshot.ts';

/** The stat index is rebuilt once it lacks more files than this. Node can check this many while git starts up. */
const MAX_UNWATCHED_FILES = 1500;
/**
 * A file must be unchanged for this long to enter the stat index. Git may compare times in whole seconds, so it could
 * miss a second change that follows quickly.
 */
const MIN_UNCHANGED_MS = 2000;
const NS_PER_SECOND = 1_000_000_000n;

const canWatch = ({ kind, ctimeMs }: Entry, now: number) => kind === 'file' && ctimeMs < now - MIN_UNCHANGED_MS;

export function needsStatIndex(snapshot: Snapshot, root: string) {
  const now = Date.now();
  let unwatchedCount = 0;
  for (const [folder, listing] of snapshot)
    if (isWithin(root, folder))
      for (const entry of unwatchedEntriesOf(listing).values()) if (canWatch(entry, now)) unwatchedCount++;
  return unwatchedCount > MAX_UNWATCHED_FILES;
}

/** Returns the index, and a copy of the snapshot in which the files that it lists are marked `isWatched`. */
export function buildStatIndex(snapshot: Snapshot, root: string) {
  const now = Date.now();
  const index = emptyIndex();
  function addToIndex(path: string, entry: Entry) {
    if (!canWatch(entry, now) || !isWithin(root, path)) return false;
    const stats = ifAccessible(() => lstatSync(toFsPath(path), { bigint: true }));
    if (!stats || Math.abs(Number(stats.ctimeNs / 1000n) / 1000 - entry.ctimeMs) > 0.002) return false;
    const times = [stats.ctimeNs, stats.mtimeNs].flatMap((time) => [time / NS_PER_SECOND, time % NS_PER_SECOND]);
    const mode = entry.mode & 0o100 ? 0o100755n : 0o100644n;
    const name = path.slice(root.length + 1);
    const statFields = [...times, stats.dev, stats.ino, mode, stats.uid, stats.gid, stats.size];
    index.entries.push({ path: name, record: newRecord(statFields, entry.id, name) });
    return true;
  }
  const markedSnapshot: Snapshot = new Map();
  for (const [folder, listing] of snapshot) {
    const entries = new Map<string, Entry>();
    for (const [name, entry] of listing.entries)
      entries.set(name, { ...entry, isWatched: addToIndex(`${folder}/${name}`, entry) });
    markedSnapshot.set(folder, { ...listing, entries });
  }
  return { snapshot: markedSnapshot, index: formatIndex(index) };
}

/** The names of the watched files that may have changed, by folder. Undefined if git cannot tell. */
export async function findTouchedFiles(git: Git, indexFile: string, root: string) {
  if (encodePath(decodePath(root)) !== root) return undefined;
  const env = { GIT_INDEX_FILE: indexFile, GIT_WORK_TREE: decodePath(root) };
  const output = await git(['diff-files', '-z', '--name-only'], { env }).catch(() => undefined);
  if (!output) return undefined;
  const touchedNamesByFolder = new Map<string, Set<string>>();
  for (const name of splitRecords(output)) {
    const folder = parentOf(`${root}/${name}`);
    touchedNamesByFolder.set(folder, (touchedNamesByFolder.get(folder) ?? new Set<string>()).add(nameOf(name)));
  }
  return touchedNamesByFolder;
}
