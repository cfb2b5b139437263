import { createHmac, timingSafeEqual } from 'node:crypto';
import { Packr } from 'msgpackr';
import { deriveKey } from '../secrets.ts';

const packr = new Packr({ useRecords: false });

/** Signs and checks the frames that go one way between one peer and the gateway. */
export function createCodec(masterKey: Buffer, peer: string, direction: 'up' | 'down') {
  const key = deriveKey(masterKey, `wire ${direction} ${peer}`);
  const sign = (body: Buffer) => createHmac('sha256', key).update(body).digest();
  return {
    encode(frame: object): [Buffer, Buffer] {
      const body = packr.pack(frame);
      return [sign(body), body];
    },
    /** Throws unless the signature holds. Nothing is unpacked before it does. */
    decode([signature, body]: (Buffer | undefined)[]): unknown {
      if (!body || signature?.length !== 32 || !timingSafeEqual(signature, sign(body)))
        throw new Error('bad signature');
      return packr.unpack(body);
    },
  };
}
