// A peer's side of blobs: writes them to the gateway and reads them from it. Each transfer has one piece under way at
// a time, so several transfers take turns and a small one never waits for the whole of a large one.
import { setTimeout as sleep } from 'node:timers/promises';
import { newId } from '../base/ids.ts';
import { PIECE_BYTES } from './blobs.ts';
import type { ReplyOrRefusal, RequestOf } from './messages.ts';

const DISK_FAULT_RETRY_MS = 1000;

type Chunks = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

export type AskAboutBlob = <Request extends RequestOf<`blob.${'write' | 'discard' | 'read'}`>>(
  request: Request,
) => Promise<ReplyOrRefusal<Request['type']>>;

/** A blob that is being read. Its content can be taken once, by either member. */
export interface OpenBlob {
  size: number;
  pieces: AsyncIterable<Uint8Array>;
  bytes(): Promise<Buffer>;
}

/** Both methods outlast a lost link, a restart of the gateway and a full disk there, however long these take. */
export interface Blobs {
  /** Resolves to the new blob's id once the gateway has all of it. If `chunks` throws, nothing is kept. */
  write(chunks: Chunks): Promise<string>;
  /** Resolves to undefined if the gateway has no such blob. */
  open(blob: string): Promise<OpenBlob | undefined>;
}

const blobLostError = () => new Error("a file was deleted from the gateway's spool while it travelled");

/** Cuts chunks of any size into full pieces, followed by the last piece, which may be shorter. */
async function* piecesOf(chunks: Chunks) {
  let rest: Uint8Array = Buffer.alloc(0);
  for await (const chunk of chunks) {
    rest = rest.length ? Buffer.concat([rest, chunk]) : chunk;
    for (; rest.length > PIECE_BYTES; rest = rest.subarray(PIECE_BYTES))
      yield { bytes: rest.subarray(0, PIECE_BYTES), last: false };
  }
  yield { bytes: rest, last: true };
}

export function createBlobs(ask: AskAboutBlob): Blobs {
  async function writePiece(piece: RequestOf<'blob.write'>) {
    for (;;) {
      const reply = await ask(piece);
      if (reply.refused) throw blobLostError();
      if (reply.stored) return;
      await sleep(DISK_FAULT_RETRY_MS);
    }
  }

  async function write(chunks: Chunks) {
    const blob = newId();
    let offset = 0;
    try {
      for await (const { bytes, last } of piecesOf(chunks)) {
        await writePiece({ type: 'blob.write', blob, offset, bytes, last });
        offset += bytes.length;
      }
    } catch (error) {
      if (offset) await ask({ type: 'blob.discard', blob });
      throw error;
    }
    return blob;
  }

  async function open(blob: string): Promise<OpenBlob | undefined> {
    const firstReply = await ask({ type: 'blob.read', blob, offset: 0 });
    if (firstReply.refused) return undefined;
    const { size, bytes: firstPiece } = firstReply;

    async function* readPieces() {
      yield firstPiece;
      for (let offset = firstPiece.length; offset < size; ) {
        const reply = await ask({ type: 'blob.read', blob, offset });
        if (reply.refused || !reply.bytes.length) throw blobLostError();
        yield reply.bytes;
        offset += reply.bytes.length;
      }
    }
    const pieces = readPieces();
    async function bytes() {
      const content = Buffer.alloc(size);
      let offset = 0;
      for await (const piece of pieces) {
        content.set(piece, offset);
        offset += piece.length;
      }
      return content;
    }
    return { size, pieces, bytes };
  }

  return { write, open };
}
