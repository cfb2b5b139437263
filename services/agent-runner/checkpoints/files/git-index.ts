// Reads and writes git's index file, versions 2 to 4, as `gitformat-index` describes it. Git has no command that puts
// back every kind of entry: it cannot set the intent-to-add flag of a given path.
import { createHash } from 'node:crypto';

const HEADER_BYTES = 12;
const MODE_OFFSET = 24;
const ID_OFFSET = 40;
const SHA1_BYTES = 20;
const SHA256_BYTES = 32;
const EXTENDED_FLAG = 0x4000;
const MAX_NAME_LENGTH = 0xfff;

export interface GitIndex {
  /** Each path's records: one, or up to three in a conflict. A record is an entry's bytes before its path. */
  records: Map<string, string[]>;
  idBytes: number;
  /** False for a split or a sparse index, whose entries cannot be used without an extension. */
  isComplete: boolean;
}

export const emptyIndex = (idBytes = SHA1_BYTES): GitIndex => ({ records: new Map(), idBytes, isComplete: true });

function parseWithIdSize(bytes: Buffer, idBytes: number) {
  const index = emptyIndex(idBytes);
  const text = bytes.toString('latin1');
  const hasCompressedPaths = bytes.readUInt32BE(4) === 4;
  let offset = HEADER_BYTES;
  let path = '';
  for (let remaining = bytes.readUInt32BE(8); remaining > 0; remaining--) {
    const start = offset;
    const flags = bytes.readUInt16BE(start + ID_OFFSET + idBytes);
    offset += ID_OFFSET + idBytes + (flags & EXTENDED_FLAG ? 4 : 2);
    const record = text.slice(start, offset);
    let prefix = '';
    if (hasCompressedPaths) {
      let dropped = -1;
      do dropped = (dropped + 1) * 128 + (bytes.readUInt8(offset) & 127);
      while (bytes.readUInt8(offset++) & 128);
      prefix = path.slice(0, path.length - dropped);
    }
    const end = text.indexOf('\0', offset);
    path = prefix + text.slice(offset, end);
    if (end < 0 || Math.min(path.length, MAX_NAME_LENGTH) !== (flags & MAX_NAME_LENGTH)) return undefined;
    offset = hasCompressedPaths ? end + 1 : start + ((end - start + 8) & ~7);
    index.records.set(path, index.records.get(path)?.concat(record) ?? [record]);
  }
  // An extension that a reader must understand has a lower-case name.
  for (; offset < bytes.length - idBytes; offset += 8 + bytes.readUInt32BE(offset + 4))
    if (!/[A-Z]/.test(text.charAt(offset))) index.isComplete = false;
  return offset === bytes.length - idBytes ? index : undefined;
}

/** Undefined if the bytes are not an index. The file does not say how long its object ids are, so both are tried. */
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

export function formatIndex({ records, idBytes }: GitIndex) {
  const entries: string[] = [];
  let version = 2;
  for (const path of [...records.keys()].sort())
    for (const record of records.get(path) ?? []) {
      if (record.length > ID_OFFSET + idBytes + 2) version = 3;
      entries.push(record + path + '\0'.repeat(8 - ((record.length + path.length) % 8)));
    }
  const bytes = Buffer.from('DIRC'.padEnd(HEADER_BYTES) + entries.join(''), 'latin1');
  bytes.writeUInt32BE(version, 4);
  bytes.writeUInt32BE(entries.length, 8);
  const checksum = createHash(idBytes === SHA1_BYTES ? 'sha1' : 'sha256').update(bytes);
  return Buffer.concat([bytes, checksum.digest()]);
}

/** A record from its ten numbers: ctime and mtime (seconds, then nanoseconds), device, inode, mode, uid, gid, size. */
export function newRecord(numbers: bigint[], id: string, path: string) {
  const record = Buffer.allocUnsafe(ID_OFFSET + SHA1_BYTES + 2);
  for (const [place, value] of numbers.entries()) record.writeUInt32BE(Number(BigInt.asUintN(32, value)), place * 4);
  record.write(id, ID_OFFSET, 'hex');
  record.writeUInt16BE(Math.min(path.length, MAX_NAME_LENGTH), ID_OFFSET + SHA1_BYTES);
  return record.toString('latin1');
}

/** A record with only its mode, object and flags. The rest is a cache of the file's stats, which git refreshes. */
export const withoutStats = (record: string) =>
  record
    .slice(MODE_OFFSET, MODE_OFFSET + 4)
    .padStart(MODE_OFFSET + 4, '\0')
    .padEnd(ID_OFFSET, '\0') + record.slice(ID_OFFSET);

export const isSameStaged = (a: string[] = [], b: string[] = []) =>
  a.length === b.length &&
  a.every((record, stage) => record === b[stage] || withoutStats(record) === withoutStats(b[stage] ?? ''));

/** The paths that are staged differently in two indexes. */
export function restagedPaths(a: GitIndex, b: GitIndex) {
  const paths: string[] = [];
  for (const [path, records] of a.records) if (!isSameStaged(records, b.records.get(path))) paths.push(path);
  for (const path of b.records.keys()) if (!a.records.has(path)) paths.push(path);
  return paths;
}
