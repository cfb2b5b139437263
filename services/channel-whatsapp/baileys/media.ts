// Downloads and decrypts a file. Baileys' own download takes no SOCKS proxy, has no deadline and checks no MAC.
import { createDecipheriv, createHmac, timingSafeEqual } from 'node:crypto';
import { ChannelError } from '../../../shared/channel-kit/failure.ts';
import { createHttp } from '../../../shared/channel-kit/http.ts';
import type { MediaRef } from './incoming.ts';
import type { Baileys } from './library.ts';

const MAC_BYTES = 10;

type MediaKeys = Awaited<ReturnType<Baileys['getMediaKeys']>>;

async function* decrypt(source: AsyncIterable<Uint8Array>, { iv, cipherKey, macKey }: MediaKeys) {
  const decipher = createDecipheriv('aes-256-cbc', cipherKey, iv);
  const mac = createHmac('sha256', macKey ?? '').update(iv);
  let trailingMacBytes = Buffer.alloc(0);
  for await (const chunk of source) {
    const unprocessedBytes = Buffer.concat([trailingMacBytes, chunk]);
    const ciphertext = unprocessedBytes.subarray(0, -MAC_BYTES);
    trailingMacBytes = unprocessedBytes.subarray(-MAC_BYTES);
    mac.update(ciphertext);
    yield decipher.update(ciphertext);
  }
  if (trailingMacBytes.length < MAC_BYTES || !timingSafeEqual(trailingMacBytes, mac.digest().subarray(0, MAC_BYTES)))
    throw new ChannelError({ kind: 'refused' }, 'the file arrived damaged');
  yield decipher.final();
}

export function createDownloader(baileys: Baileys, proxy?: string) {
  const http = createHttp(proxy);
  return async (ref: string) => {
    const { kind, directPath, mediaKey }: MediaRef = JSON.parse(ref);
    const keys = await baileys.getMediaKeys(mediaKey, kind);
    const url = baileys.getUrlFromDirectPath(directPath);
    return decrypt(await http.download(url, { origin: baileys.DEFAULT_ORIGIN }), keys);
  };
}
