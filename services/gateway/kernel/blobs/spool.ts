// The spool folder, which has one file for each blob. No other process touches it. A blob that is still being written
// has a name that no id can have, so only whole blobs can be read.

import { appendFileSync, closeSync, existsSync, fstatSync, openSync, readSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { ensureFolder } from '../../../../shared/base/files.ts';
import { MAX_BLOB_BYTES } from '../../../../shared/wire/blobs.ts';
import type { RequestOf } from '../../../../shared/wire/messages.ts';
import { BlobId } from '../../../../shared/wire/values.ts';

const pathOf = (spool: string, blob: string) => join(spool, BlobId.parse(blob));
const unfinishedPathOf = (spool: string, blob: string) => `${pathOf(spool, blob)}.part`;

function readRange(path: string, offset: number, maxBytes: number) {
  if (!existsSync(path)) return undefined;
  const file = openSync(path, 'r');
  try {
    const { size } = fstatSync(file);
    const bytes = Buffer.alloc(Math.max(0, Math.min(maxBytes, size - offset)));
    return { bytes: bytes.subarray(0, readSync(file, bytes, { position: offset })), size };
  } finally {
    closeSync(file);
  }
}

/** Returns up to `maxBytes` of a blob and its whole size, or undefined if it is missing or ends before `offset`. */
export function readBlob(spool: string, blob: string, offset: number, maxBytes: number) {
  const range = readRange(pathOf(spool, blob), offset, maxBytes);
  return range && offset <= range.size ? range : undefined;
}

/**
 * Stores a piece, of which an earlier attempt may have stored some or all. Returns false if it would leave a gap, change
 * what is stored or pass the size limit. Throws if the disk fails.
 */
export function writePiece(spool: string, { blob, offset, bytes, last }: RequestOf<'blob.write'>) {
  const [path, unfinishedPath] = [pathOf(spool, blob), unfinishedPathOf(spool, blob)];
  const whole = readRange(path, offset, bytes.length);
  const stored = whole ?? readRange(unfinishedPath, offset, bytes.length) ?? { bytes: Buffer.alloc(0), size: 0 };
  const end = offset + bytes.length;
  const isInBounds = offset <= stored.size && end <= (whole?.size ?? MAX_BLOB_BYTES) && (!last || end >= stored.size);
  if (!isInBounds || !stored.bytes.equals(bytes.subarray(0, stored.bytes.length))) return false;
  if (whole) return true;
  ensureFolder(spool);
  appendFileSync(unfinishedPath, bytes.subarray(stored.bytes.length), { mode: 0o600 });
  if (last) renameSync(unfinishedPath, path);
  return true;
}

export function discardUnfinished(spool: string, blob: string) {
  rmSync(unfinishedPathOf(spool, blob), { force: true });
}
