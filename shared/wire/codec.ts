import { createHmac, timingSafeEqual } from 'node:crypto';
// Import `msgpackr/pack`, not `msgpackr`: the main entry loads a native addon, which slows every process's start.
import { Packr } from 'msgpackr/pack';
import type { Down, Up } from './frames.ts';

const COUNTER_BYTES = 6;
const MAC_BYTES = 32;

const packr = new Packr({ useRecords: false });

export const packFrame = (frame: Up | Down): Buffer => packr.pack(frame);

const macOf = (key: Buffer, counter: Buffer, body: Buffer) =>
  createHmac('sha256', key).update(counter).update(body).digest();

/**
 * Signs and checks the frames of one connection, at one of its ends. The keys depend on the nonces of both ends, and
 * each frame has a higher counter than the last. So a recorded frame is worthless on this connection and on any other.
 */
export function createCodec(secretKey: string, nonces: [peer: string, gateway: string], sends: 'up' | 'down') {
  const keyOf = (direction: string) =>
    createHmac('sha256', secretKey)
      .update(JSON.stringify([direction, ...nonces]))
      .digest();
  const [sendKey, receiveKey] = [keyOf(sends), keyOf(sends === 'up' ? 'down' : 'up')];
  let sentCount = 0;
  let lastReceivedCount = 0;
  return {
    /** Returns the two parts to send: the counter with the signature, and the body from `packFrame`. */
    sign(body: Buffer): [Buffer, Buffer] {
      const counter = Buffer.alloc(COUNTER_BYTES);
      counter.writeUIntBE(++sentCount, 0, COUNTER_BYTES);
      return [Buffer.concat([counter, macOf(sendKey, counter, body)]), body];
    },
    /** Throws if the frame is forged or replayed. The body is not unpacked until then. */
    open([header, body]: Buffer[]): unknown {
      if (!body || header?.length !== COUNTER_BYTES + MAC_BYTES) throw new Error('bad signature');
      const counter = header.subarray(0, COUNTER_BYTES);
      if (!timingSafeEqual(header.subarray(COUNTER_BYTES), macOf(receiveKey, counter, body)))
        throw new Error('bad signature');
      const count = counter.readUIntBE(0, COUNTER_BYTES);
      if (count <= lastReceivedCount) throw new Error('replayed');
      lastReceivedCount = count;
      return packr.unpack(body);
    },
  };
}
export type Codec = ReturnType<typeof createCodec>;
