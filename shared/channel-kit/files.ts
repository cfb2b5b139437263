// Uploads blobs to the platform and downloads attachments into blobs, within the platform's size limits.
import { messageOf } from '../base/errors.ts';
import type { Attachment } from '../wire/channel.ts';
import type { BlobFile, WithBytes } from '../wire/values.ts';
import type { Envelope } from './channel.ts';
import { ChannelError, failureOf } from './failure.ts';
import type { Kit } from './kit.ts';

const toMegabytes = (bytes: number) => Math.round(bytes / 2 ** 20);
const refusalError = (text: string, reason: string) => new ChannelError({ kind: 'refused', text }, reason);

/** Uploads a file whose content is a blob, or bytes that are already at hand. */
export async function upload(kit: Kit, { blob, name, mime }: WithBytes<BlobFile>, envelope: Envelope) {
  const { channel, retrier, texts } = kit;
  const { maxUploadBytes } = channel;
  try {
    const content =
      typeof blob === 'string'
        ? await kit.blobs.open(blob)
        : { size: blob.length, bytes: async () => Buffer.from(blob) };
    if (maxUploadBytes && content && content.size > maxUploadBytes) throw new ChannelError({ kind: 'too-large' });
    const bytes = await content?.bytes().catch(() => undefined);
    if (!bytes) throw refusalError(texts.fileGone(name), 'no longer in the spool');
    return await retrier.deliver(envelope, () => channel.upload({ name, mime, bytes }, envelope));
  } catch (error) {
    if (failureOf(error)?.kind !== 'too-large') throw error;
    throw refusalError(texts.tooLargeToSend(name, maxUploadBytes && toMegabytes(maxUploadBytes)), 'too large to send');
  }
}

async function* limitSize(source: AsyncIterable<Uint8Array>, maxBytes: number) {
  let byteCount = 0;
  try {
    for await (const chunk of source) {
      byteCount += chunk.length;
      if (byteCount > maxBytes) throw new ChannelError({ kind: 'too-large' });
      yield chunk;
    }
  } catch (error) {
    throw failureOf(error) ? error : new ChannelError({ kind: 'unreachable' }, messageOf(error));
  }
}

export async function download({ channel, retrier, blobs, texts }: Kit, attachment: Attachment): Promise<BlobFile> {
  const downloader = channel.download;
  if (!downloader) throw refusalError(texts.unsupported, 'no downloads');
  try {
    const blob = await retrier.retry(async () =>
      blobs.write(limitSize(await downloader.open(attachment), downloader.maxBytes)),
    );
    return { blob, name: attachment.name, mime: attachment.mime };
  } catch (error) {
    if (failureOf(error)?.kind !== 'too-large') throw error;
    throw refusalError(texts.tooLargeToFetch(attachment.name, toMegabytes(downloader.maxBytes)), 'too large to fetch');
  }
}
