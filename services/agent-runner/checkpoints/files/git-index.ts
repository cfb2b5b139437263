// Reads and writes git's index file, versions 2 to 4, as `gitformat-index` describes it. Git has no command that puts
// back every kind of entry: it cannot set the intent-to-add flag of a given path.
import { createHash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { byPath } from './snapshot.ts';

const HEADER_BYTES = 12;
const MODE_OFFSET = 24;
const ID_OFFSET = 40;
const SHA1_BYTES = 20;
const SHA256_BYTES = 32;
const EXTENDED_FLAG = 0x4000;
const MAX_NAME_LENGTH = 0xfff;

export interface GitIndex {
  /** Sorted by path. A path has one entry, or up to three in a conflict. `record` is the entry's bytes before its path. */
  entries: { path: string; record: string }[];
  idBytes: number;
  /** False for a split or a sparse index, whose entries cannot be used without an extension. */
  isComplete: boolean;
}

export const emptyIndex = (idBytes = SHA1_BYTES): GitIndex => ({ entries: [], idBytes, isComplete: true });

function parseWithIdSize(bytes: Buffer, idBytes: number) {
  const index = emptyIndex(idBytes);
  const text = bytes.toString('latin1');
  const hasCompressedPaths = bytes.readUInt32BE(4) === 4;
  let offset = HEADER_BYTES;
  let path = '';
  for (let entriesLeft = bytes.readUInt32BE(8); entriesLeft > 0; entriesLeft--) {
    const start = offset;
    const flags = bytes.readUInt16BE(start + ID_OFFSET + idBytes);
    offset += ID_OFFSET + idBytes + (flags & EXTENDED_FLAG ? 4 : 2);
    const record = text.slice(start, offset);
    let prefix = '';
    if (hasCompressedPaths) {
      let droppedChars = -1;
      do droppedChars = (droppedChars + 1) * 128 + (bytes.readUInt8(offset) & 127);
      while (bytes.readUInt8(offset++) & 128);
      prefix = path.slice(0, path.length - droppedChars);
    }
    const end = text.indexOf('\0', offset);
    path = prefix + text.slice(offset, end);
    if (end < 0 || Math.min(path.length, MAX_NAME_LENGTH) !== (flags & MAX_NAME_LENGTH)) return undefined;
    offset = hasCompressedPaths ? end + 1 : start + ((end - start + 8) & ~7);
    index.entries.push({ path, record });
  }
  // An extension that a reader must understand has a lower-case name.
  for (; offset < bytes.length - idBytes; offset += 8 + bytes.readUInt32BE(offset + 4))
    if (!/[A-Z]/.test(text.charAt(offset))) index.isComplete = false;
  return offset === bytes.length - idBytes ? index : undefined;
}

/**
 * Parses an index file, or returns undefined if it is invalid. The file does not say whether its object ids are SHA-1
 * or SHA-256, so both are tried.
 */
export function parseIndex(bytes: Buffer) {
  if (bytes.toString('latin1', 0, 4) !== 'DIRC') return undefined;
  for (const idBytes of [SHA1_BYTES, SHA256_BYTES]) {
    try {
      const index = parseWithIdSize(bytes, idBytes);
      if (index) return index;
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
    }
  }
}

/** Serializes an index. The entries are sorted by path here, but those that share a path must be in order already. */
export function formatIndex({ entries, idBytes }: GitIndex) {
  const paddedEntries = entries
    .toSorted(byPath)
    .map(({ path, record }) => record + path + '\0'.repeat(8 - ((record.length + path.length) % 8)));
  const version = entries.some(({ record }) => record.length > ID_OFFSET + idBytes + 2) ? 3 : 2;
  const bytes = Buffer.from('DIRC'.padEnd(HEADER_BYTES) + paddedEntries.join(''), 'latin1');
  bytes.writeUInt32BE(version, 4);
  bytes.writeUInt32BE(entries.length, 8);
  const checksum = createHash(idBytes === SHA1_BYTES ? 'sha1' : 'sha256').update(bytes);
  return Buffer.concat([bytes, checksum.digest()]);
}

/**
 * Builds the bytes of an index entry that come before its path. `numbers` are the file's ten stat fields: ctime and
 * mtime (seconds, then nanoseconds), device, inode, mode, uid, gid and size.
 */
export function newRecord(numbers: bigint[], id: string, path: string) {
  const record = Buffer.allocUnsafe(ID_OFFSET + SHA1_BYTES + 2);
  for (const [position, value] of numbers.entries())
    record.writeUInt32BE(Number(BigInt.asUintN(32, value)), position * 4);
  record.write(id, ID_OFFSET, 'hex');
  record.writeUInt16BE(Math.min(path.length, MAX_NAME_LENGTH), ID_OFFSET + SHA1_BYTES);
  return record.toString('latin1');
}

/**
 * Zeroes the file stats that an index record caches, leaving its mode, object id and flags. Git refreshes the stats at
 * any time, so comparisons must ignore them.
 */
const withoutStats = (record: string) =>
  record
    .slice(MODE_OFFSET, MODE_OFFSET + 4)
    .padStart(MODE_OFFSET + 4, '\0')
    .padEnd(ID_OFFSET, '\0') + record.slice(ID_OFFSET);

/** Binary search: returns the position of the first entry whose path sorts at or after `path`. */
function positionOf({ entries }: GitIndex, path: string) {
  let [low, high] = [0, entries.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((entries[middle]?.path ?? '') < path) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** A path's entries, without their stats. */
export function stagedAt(index: GitIndex, path: string) {
  const entries = index.entries.slice(positionOf(index, path), positionOf(index, `${path}\0`));
  return entries.map(({ record }) => ({ path, record: withoutStats(record) }));
}

/** Whether an index has this file, or a file in this folder. */
export const isTracked = (index: GitIndex, path: string) =>
  index.entries[positionOf(index, path)]?.path === path ||
  (index.entries[positionOf(index, `${path}/`)]?.path.startsWith(`${path}/`) ?? false);

export const isSameStaged = (older: GitIndex, newer: GitIndex, path: string) =>
  isDeepStrictEqual(stagedAt(older, path), stagedAt(newer, path));

/** The paths that are staged differently in two indexes. */
export function restagedPaths(older: GitIndex, newer: GitIndex) {
  const paths = new Set<string>();
  let position = 0;
  for (const { path, record } of older.entries) {
    let otherEntry = newer.entries[position];
    for (; otherEntry && otherEntry.path !== path && otherEntry.path < path; otherEntry = newer.entries[++position])
      paths.add(otherEntry.path);
    if (otherEntry?.path === path) position++;
    const isSameRecord =
      otherEntry && (otherEntry.record === record || withoutStats(otherEntry.record) === withoutStats(record));
    if (otherEntry?.path !== path || !isSameRecord) paths.add(path);
  }
  for (const { path } of newer.entries.slice(position)) paths.add(path);
  return [...paths];
}
