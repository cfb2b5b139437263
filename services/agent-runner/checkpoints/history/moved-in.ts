// Detects files that a turn moved in from an ignored folder or from outside the checkout. They look new, so an undo
// would delete them, and with them the only copy.
import { statsOf } from '../files/disk.ts';
import { type Change, type Entry, hasBlob, hasSameStats, newEntry, type Snapshot } from '../files/snapshot.ts';

/** File times come from a clock that can be this far behind `Date.now`. */
const FILE_CLOCK_LAG_MS = 20;

/** Whether the file was created before a time. False on a file system that does not record that. */
function wasCreatedBefore(path: string, time: number) {
  const stats = statsOf(path);
  // A new hard link has the old file's creation time, but deleting the link loses nothing.
  if (!stats?.birthtimeMs || stats.nlink > 1) return false;
  // On macOS, a copy that is given an old modification time gets that as its creation time too.
  if (process.platform === 'darwin' && stats.birthtimeMs === stats.mtimeMs) return false;
  return stats.birthtimeMs < time - FILE_CLOCK_LAG_MS;
}

function entriesByInode(snapshot: Snapshot) {
  const byInode = new Map<number, Entry>();
  for (const { entries } of snapshot.values()) for (const entry of entries.values()) byInode.set(entry.ino, entry);
  return byInode;
}

/** Records each file that was moved in as an ignored one, which no undo deletes. */
export function withMovedInFilesIgnored(start: Snapshot, beganAt: number, changes: Change[]) {
  let entriesAtStart: Map<number, Entry> | undefined;
  return changes.map((change) => {
    const { path, before, after } = change;
    if (before || !hasBlob(after)) return change;
    entriesAtStart ??= entriesByInode(start);
    const sameInodeEntry = entriesAtStart.get(after.ino);
    if (hasBlob(sameInodeEntry)) return change;
    const isMovedIn = (sameInodeEntry && hasSameStats(sameInodeEntry, after)) || wasCreatedBefore(path, beganAt);
    return isMovedIn ? { path, after: newEntry('ignored', 0, 'file', after) } : change;
  });
}
