// The messages that move a blob between a peer and the gateway, one piece at a time.
import * as z from 'zod/v4';
import { query } from './define.ts';
import { BlobId } from './values.ts';

/** Any other frame waits for at most one piece, which takes 10 ms on a link of 100 Mbit/s. */
export const PIECE_BYTES = 128 * 1024;
/** The largest attachment that any chat app delivers is Discord's, at 500 MB. */
export const MAX_BLOB_BYTES = 512 * 2 ** 20;

const Offset = z.int().min(0).max(MAX_BLOB_BYTES);
const Piece = z
  .custom<Uint8Array>((value) => value instanceof Uint8Array && value.length <= PIECE_BYTES)
  .meta({ type: 'bytes' });

const fromFileHandlers: ['channel', 'runner'] = ['channel', 'runner'];

export const blobRequests = [
  query('blob.write', {
    from: fromFileHandlers,
    about:
      'Adds a piece of at most 128 KiB to a blob of at most 512 MiB, whose random id the writer chooses. After the `last` piece it can be read. A piece that leaves a gap or changes a byte is refused. If it is not `stored`, as on a full disk, it must be sent again.',
    params: { blob: BlobId, offset: Offset, bytes: Piece, last: z.boolean() },
    result: { stored: z.boolean() },
  }),
  query('blob.discard', {
    from: fromFileHandlers,
    about: 'Deletes a blob whose last piece will never come.',
    params: { blob: BlobId },
  }),
  query('blob.read', {
    from: [...fromFileHandlers, 'review'],
    about: "A blob's piece at `offset`, and the whole blob's size. It is refused if the gateway has no such blob.",
    params: { blob: BlobId, offset: Offset },
    result: { bytes: Piece, size: Offset },
  }),
];
