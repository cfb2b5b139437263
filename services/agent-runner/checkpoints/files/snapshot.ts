// A snapshot lists everything under a few root folders, `.git` included. Its paths are absolute Latin-1 strings.
import type { Stats } from 'node:fs';

export interface Entry {
  /** No content is stored for an entry that is `ignored` by git, or `skipped` as too large, unreadable or special. */
  kind: 'file' | 'link' | 'folder' | 'ignored' | 'skipped';
  /** The permission bits of a file or a folder. */
  mode: number;
  /** The id of the blob with a file's content or a link's target. Ignored and skipped entries hold a marker instead. */
  id: string;
  /** The file's stats when it was read. As long as all four match the disk, the file need not be read again. */
  size: number;
  ino: number;
  mtimeMs: number;
  ctimeMs: number;
  /** Whether this file is in the stat index, through which git detects changes for us. See `scan/stat-index.ts`. */
  isWatched?: boolean;
  /** Whether a sandbox may have made this folder. See `scan/stand-ins.ts`. */
  mayBeStandIn?: boolean;
}

/** One folder's entries. Snapshots share a listing that did not change, which makes them quick to compare. */
export interface Listing {
  entries: Map<string, Entry>;
  /** The folder's inode and times. While they match the disk, the folder need not be listed again. */
  stamp?: string;
  /** Caches which names in this folder an ignore rule matches. It is valid while the rules have the same hash. */
  matched?: { names: Set<string>; rulesHash: string };
}

/** Maps each folder's absolute path to the listing of its entries. */
export type Snapshot = Map<string, Listing>;

/** A special key in a snapshot. Its listing holds the snapshot's root folders, each named by its absolute path. */
export const ROOTS = '';

export interface Change {
  path: string;
  before?: Entry;
  after?: Entry;
}

export const childPath = (folder: string, name: string) => (folder === ROOTS ? name : `${folder}/${name}`);
export const parentOf = (path: string) => path.slice(0, path.lastIndexOf('/'));
export const nameOf = (path: string) => path.slice(path.lastIndexOf('/') + 1);
export const isWithin = (folder: string, path: string) => path === folder || path.startsWith(`${folder}/`);

export function byPath(a: { path: string }, b: { path: string }) {
  if (a.path === b.path) return 0;
  return a.path < b.path ? -1 : 1;
}

export function newEntry(kind: Entry['kind'], mode = 0, id = '', stats: Partial<Stats> = {}): Entry {
  const { size = 0, ino = 0, mtimeMs = 0, ctimeMs = 0 } = stats;
  return { kind, mode, id, size, ino, mtimeMs, ctimeMs };
}

export const isSame = (a?: Entry, b?: Entry) => a?.kind === b?.kind && a?.mode === b?.mode && a?.id === b?.id;
export const hasBlob = (entry?: Entry): entry is Entry => entry?.kind === 'file' || entry?.kind === 'link';
export const isNameOnly = (entry?: Entry) => entry?.kind === 'ignored' || entry?.kind === 'skipped';

/** Whether the snapshots hold both sides of a change, so that it can be undone. */
export const isReversible = ({ before, after }: Change) => !isNameOnly(before) && !isNameOnly(after);

/** Whether a file's size, inode and modification time are still those of its entry. */
export const hasSameStats = (entry: Entry, stats: Stats | Entry) =>
  entry.mtimeMs === stats.mtimeMs && entry.size === stats.size && entry.ino === stats.ino;

export const entryAt = (snapshot: Snapshot, path: string) =>
  snapshot.get(ROOTS)?.entries.get(path) ?? snapshot.get(parentOf(path))?.entries.get(nameOf(path));

const unwatchedEntriesCache = new WeakMap<Listing, Map<string, Entry>>();

/**
 * A finished listing's entries that are not in the stat index, which include its folders. In a large checkout they are
 * few, and remembering them spares each scan several passes over all its files.
 */
export function unwatchedEntriesOf(listing: Listing) {
  const entries =
    unwatchedEntriesCache.get(listing) ?? new Map([...listing.entries].filter(([, { isWatched }]) => !isWatched));
  unwatchedEntriesCache.set(listing, entries);
  return entries;
}

/** Everything below a folder, each folder before its entries. */
export function* entriesBelow(snapshot: Snapshot, folder: string): Generator<[path: string, entry: Entry]> {
  for (const [name, entry] of snapshot.get(folder)?.entries ?? []) {
    yield [childPath(folder, name), entry];
    if (entry.kind === 'folder') yield* entriesBelow(snapshot, childPath(folder, name));
  }
}

/** Lists the differences between two snapshots, each folder before its entries. */
export function compareSnapshots(older: Snapshot, newer: Snapshot) {
  const changes: Change[] = [];
  function compareEntry(folder: string, name: string, before?: Entry, after?: Entry) {
    if (before === after && before?.kind !== 'folder') return;
    const change = { path: childPath(folder, name), before, after };
    if (!isSame(before, after)) changes.push(change);
    if ((before?.kind === 'folder' || after?.kind === 'folder') && isReversible(change)) compareFolder(change.path);
  }
  function compareFolder(folder: string) {
    const [oldListing, newListing] = [older.get(folder), newer.get(folder)];
    if (oldListing && oldListing === newListing) {
      for (const [name, entry] of unwatchedEntriesOf(oldListing)) compareEntry(folder, name, entry, entry);
      return;
    }
    const [before, after] = [oldListing?.entries, newListing?.entries];
    for (const [name, entry] of before ?? []) compareEntry(folder, name, entry, after?.get(name));
    for (const [name, entry] of after ?? []) if (!before?.has(name)) compareEntry(folder, name, undefined, entry);
  }
  compareFolder(ROOTS);
  return changes;
}
