// The blobs module: keeps the files and long texts that pass between peers. An id is random and its content never
// changes, so a peer can read only what it wrote or was sent.

import { messageOf } from '../../../../shared/base/errors.ts';
import { PIECE_BYTES } from '../../../../shared/wire/blobs.ts';
import type { RequestOf } from '../../../../shared/wire/messages.ts';
import { type Gateway, inMemory, type Module } from '../context.ts';
import { INTERNALS } from '../internals.ts';
import { clearSpool } from './prune.ts';
import { discardUnfinished, readBlob, writePiece } from './spool.ts';
import { blobTexts } from './texts.ts';

const REFUSED = { refused: true } as const;

const disk = inMemory(() => ({ hasFailed: false }));

function receivePiece(gw: Gateway, piece: RequestOf<'blob.write'>) {
  const { report: reportHealth } = gw[INTERNALS].service;
  try {
    if (!writePiece(gw.home.spool, piece)) return REFUSED;
  } catch (error) {
    disk(gw).hasFailed = true;
    reportHealth({ state: 'degraded', problem: blobTexts[gw.language].unwritable(gw.home.spool, messageOf(error)) });
    return { stored: false };
  }
  if (disk(gw).hasFailed) reportHealth({ state: 'ready' });
  disk(gw).hasFailed = false;
  return { stored: true };
}

export const blobs: Module = {
  requests: {
    'blob.write': receivePiece,
    'blob.discard': (gw, { blob }) => discardUnfinished(gw.home.spool, blob),
    'blob.read': (gw, { blob, offset }) => readBlob(gw.home.spool, blob, offset, PIECE_BYTES) ?? REFUSED,
  },
  onPrune(gw) {
    clearSpool(gw).catch((error) => gw.log.warn('spool not cleared', { error }));
  },
};
