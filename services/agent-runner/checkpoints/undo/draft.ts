// The checkout as an undo will leave it. It starts as the current snapshot and is edited in memory, so nothing on disk
// changes until the whole undo is known to be possible.
import { pathBytes } from '../../git/snapshot.ts';
import {
  type Change,
  type Entry,
  entriesBelow,
  entryAt,
  isNameOnly,
  isSame,
  nameOf,
  newEntry,
  parentOf,
  ROOTS,
  type Snapshot,
} from '../files/snapshot.ts';
import type { Blobs } from '../store/blobs.ts';

const DEFAULT_MODES = { file: 0o644, folder: 0o755 };

export class Draft {
  readonly snapshot: Snapshot;
  /** The paths that the undo cannot restore without overwriting a later change. */
  readonly collisions = new Set<string>();

  constructor(
    readonly current: Snapshot,
    private readonly roots: string[],
    readonly blobs: Blobs,
  ) {
    this.snapshot = new Map(current);
  }

  get = (path: string) => entryAt(this.snapshot, path);

  /** Takes changes back. A path that has changed again since is a collision, or is left alone if `isOptional`. */
  revert(changes: Change[], { isOptional = false } = {}) {
    const changesToRevert = changes.filter(({ path, before, after }) => {
      const entry = this.get(path);
      if (isSame(entry, after)) return true;
      const isFolderRestored = entry?.kind === 'folder' && before?.kind === 'folder';
      // A folder that the turn created is no collision if only its mode changed since. Its entries are checked
      // separately.
      const isFolderKept = entry?.kind === 'folder' && after?.kind === 'folder' && !before;
      if (!isSame(entry, before) && !isFolderRestored && !isFolderKept && !isOptional) this.collisions.add(path);
      return false;
    });
    // A folder is made before its entries, and removed after them.
    for (const { path, before } of changesToRevert) if (before?.kind === 'folder') this.put(path, before);
    for (const { path, before } of changesToRevert.reverse()) if (before?.kind !== 'folder') this.put(path, before);
  }

  /** Sets or deletes an entry. A folder that still holds something is never deleted. */
  put(path: string, entry?: Entry) {
    const existingEntry = this.get(path);
    if (!existingEntry && !entry) return;
    if (existingEntry?.kind === 'folder' && entry?.kind !== 'folder') {
      const remainingEntries = [...entriesBelow(this.snapshot, path)];
      if (!entry && remainingEntries.length) return;
      const obstacles = remainingEntries.filter(([, { kind }]) => kind !== 'folder');
      for (const [obstacle] of obstacles) this.collisions.add(obstacle);
      if (obstacles.length) return;
      for (const [folder] of remainingEntries) this.snapshot.delete(folder);
      this.snapshot.delete(path);
    }
    const isRoot = this.roots.includes(path);
    if (isNameOnly(existingEntry) || (!isRoot && !this.makeFolder(parentOf(path)))) {
      this.collisions.add(path);
      return;
    }
    const entries = this.editableEntries(isRoot ? ROOTS : parentOf(path));
    const name = isRoot ? path : nameOf(path);
    if (entry) entries.set(name, entry);
    else entries.delete(name);
  }

  /** Deletes a folder with all that is in it. */
  removeTree(folder: string) {
    for (const [path] of [...entriesBelow(this.snapshot, folder)].reverse()) this.put(path, undefined);
    this.put(folder, undefined);
  }

  /** Gives a file new content: bytes, or a Latin-1 string. It keeps its mode and its modification time. */
  write(path: string, content: string | Buffer) {
    const { id, size } = this.blobs.add(typeof content === 'string' ? pathBytes(content) : content);
    const existingEntry = this.get(path);
    const mode = existingEntry?.kind === 'file' ? existingEntry.mode : DEFAULT_MODES.file;
    this.put(path, newEntry('file', mode, id, { size, mtimeMs: existingEntry?.mtimeMs }));
  }

  private makeFolder(path: string) {
    if (path && !this.get(path)) this.put(path, newEntry('folder', DEFAULT_MODES.folder));
    return this.get(path)?.kind === 'folder';
  }

  private editableEntries(folder: string) {
    const listing = this.snapshot.get(folder);
    if (listing && listing !== this.current.get(folder)) return listing.entries;
    const entries = new Map(listing?.entries);
    this.snapshot.set(folder, { entries });
    return entries;
  }
}
