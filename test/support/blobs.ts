// The gateway's blobs, for tests that stand in its place.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { discardUnfinished, readBlob, writePiece } from '../../services/gateway/kernel/blobs/spool.ts';
import { ensureFolder } from '../../shared/base/files.ts';
import { newId } from '../../shared/base/ids.ts';
import { PIECE_BYTES } from '../../shared/wire/blobs.ts';

/** Returns the id of a new blob. */
export function putBlob(home, content) {
  const blob = newId();
  ensureFolder(home.spool);
  writeFileSync(join(home.spool, blob), content);
  return blob;
}

export const blobText = (home, blob) => readFileSync(join(home.spool, blob), 'utf8');

/** The reply to a `blob.` query. */
export function answerAboutBlob({ spool }, request) {
  const refusal = { refused: true };
  if (request.type === 'blob.write') return writePiece(spool, request) ? { stored: true } : refusal;
  if (request.type === 'blob.read') return readBlob(spool, request.blob, request.offset, PIECE_BYTES) ?? refusal;
  discardUnfinished(spool, request.blob);
  return {};
}
