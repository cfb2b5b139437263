import { createHmac, timingSafeEqual } from 'node:crypto';
// Import `msgpackr/pack`, not `msgpackr`: the main entry loads a native addon, which slows every process's start.
import { Packr } from 'msgpackr/pack';
import { deriveKey } from '../secrets/secrets.ts';

const packr = new Packr({ useRecords: false });

/** Signs and checks the frames that go one way between one peer and the gateway. */
export function createCodec(masterKey: Buffer, peer: string, direction: 'up' | 'down') {
  const key = deriveKey(masterKey, `wire ${direction} ${peer}`);
  const sign = (body: Buffer) => createHmac('sha256', key).update(body).digest();
  const isSigned = (parts: Buffer[]): parts is [Buffer, Buffer] => {
    const [signature, body] = parts;
    return body !== undefined && signature?.length === 32 && timingSafeEqual(signature, sign(body));
  };
  return {
    isSigned,
    encode(frame: object): [Buffer, Buffer] {
      const body = packr.pack(frame);
      return [sign(body), body];
    },
    /** Throws if the signature is invalid. The body is not unpacked until the signature has been checked. */
    decode(parts: Buffer[]): unknown {
      if (!isSigned(parts)) throw new Error('bad signature');
      return packr.unpack(parts[1]);
    },
  };
}
