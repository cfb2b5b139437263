// Uploads files from the spool and downloads files into it, within the platform's size limits.
import { createWriteStream, openSync, rmSync, statSync } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { messageOf } from '../base/errors.ts';
import type { Attachment } from '../wire/channel.ts';
import { newSpoolPath } from '../wire/spool.ts';
import type { SpoolFile } from '../wire/values.ts';
import type { Envelope } from './channel.ts';
import { ChannelError, failureOf } from './failure.ts';
import type { Kit } from './kit.ts';

const toMegabytes = (bytes: number) => Math.round(bytes / 2 ** 20);
const refusalError = (text: string, reason: string) => new ChannelError({ kind: 'refused', text }, reason);

export async function upload({ channel, retrier, texts }: Kit, file: SpoolFile, envelope: Envelope) {
  const maxUploadBytes = channel.maxUploadBytes;
  try {
    return await retrier.deliver(envelope, () => {
      const sizeInBytes = statSync(file.path, { throwIfNoEntry: false })?.size;
      if (sizeInBytes === undefined) throw refusalError(texts.fileGone(file.name), 'no longer in the spool');
      if (maxUploadBytes && sizeInBytes > maxUploadBytes) throw new ChannelError({ kind: 'too-large' });
      return channel.upload(file, envelope);
    });
  } catch (error) {
    if (failureOf(error)?.kind !== 'too-large') throw error;
    throw refusalError(
      texts.tooLargeToSend(file.name, maxUploadBytes && toMegabytes(maxUploadBytes)),
      'too large to send',
    );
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

export async function download({ channel, retrier, home, texts }: Kit, attachment: Attachment): Promise<SpoolFile> {
  const downloader = channel.download;
  if (!downloader) throw refusalError(texts.unsupported, 'no downloads');
  const path = newSpoolPath(home);
  try {
    await retrier.retry(async () => {
      const chunks = limitSize(await downloader.open(attachment), downloader.maxBytes);
      // Open the file synchronously. A stream would open it later, and might recreate it after a failure deleted it.
      await pipeline(chunks, createWriteStream(path, { fd: openSync(path, 'w', 0o600) }));
    });
    return { path, name: attachment.name, mime: attachment.mime };
  } catch (error) {
    rmSync(path, { force: true });
    if (failureOf(error)?.kind !== 'too-large') throw error;
    throw refusalError(texts.tooLargeToFetch(attachment.name, toMegabytes(downloader.maxBytes)), 'too large to fetch');
  }
}
