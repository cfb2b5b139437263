import { constants } from 'node:fs';
import { open } from 'node:fs/promises';
import { basename, extname } from 'node:path';
import { expandTilde } from '../../../../shared/base/home.ts';
import type { Service } from '../../../../shared/runtime/service.ts';
import type { ResultOf } from '../../../../shared/wire/messages.ts';
import { writeToSpool } from '../../../../shared/wire/spool.ts';
import { isIgnoredSecret } from '../../assess/index.ts';
import { checkSendable, MAX_SEND_BYTES, MAX_SEND_MEGABYTES, scrubContent } from '../../outbound/filter.ts';
import { exportTexts } from './texts.ts';

/** The file types that chat apps display inline. */
const INLINE_MIME_TYPES: Record<string, string> = {
  '.png': 'image/png',
  '.jpg': 'image/jpeg',
  '.jpeg': 'image/jpeg',
  '.gif': 'image/gif',
  '.webp': 'image/webp',
  '.pdf': 'application/pdf',
  '.mp3': 'audio/mpeg',
  '.ogg': 'audio/ogg',
  '.opus': 'audio/ogg',
  '.mp4': 'video/mp4',
};

async function readRegularFile(path: string) {
  // O_NOFOLLOW refuses a path that became a symlink after it was checked. O_NONBLOCK avoids hanging on a named pipe.
  const file = await open(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  try {
    const stats = await file.stat();
    if (!stats.isFile()) return stats.isDirectory() ? 'folder' : 'special';
    if (stats.size > MAX_SEND_BYTES) return 'large';
    return stats.size ? await file.readFile() : 'empty';
  } finally {
    await file.close();
  }
}

/**
 * Copies a workspace file into the spool, with its secrets redacted. A git-ignored file may be a secret, so it first
 * gives an `ignored` result. To send it anyway, call again with that result's path and `isConfirmed`.
 */
export async function exportFile(
  service: Service,
  workspacePath: string,
  file: string,
  isConfirmed = false,
): Promise<ResultOf<'export'>> {
  const texts = exportTexts[service.config.language];
  const requestedPath = isConfirmed ? file : file.trim().replace(/^["'`“‘](.+)["'`”’]$/, '$1');
  const refuse = (reason: keyof typeof texts.refused): ResultOf<'export'> => ({
    type: 'failed',
    text: texts.refused[reason](service.scrubber.scrub(requestedPath) || '.', MAX_SEND_MEGABYTES),
  });

  const target = checkSendable(service, workspacePath, isConfirmed ? requestedPath : expandTilde(requestedPath));
  if (typeof target === 'string') return refuse(target);
  const bytesOrRefusal = await readRegularFile(target.real).catch(({ code }) =>
    code === 'ENOENT' ? 'missing' : 'unreadable',
  );
  if (typeof bytesOrRefusal === 'string') return refuse(bytesOrRefusal);
  const scrubResult = scrubContent(service.scrubber, bytesOrRefusal);
  if (!scrubResult) return refuse('secret');
  // The user's confirmation covers only the exact path that they saw, and not the target of a symlink put there since.
  const isPathConfirmed = isConfirmed && target.relative === file;
  if (!isPathConfirmed && isIgnoredSecret(workspacePath, target.real))
    return { type: 'ignored', path: target.relative };

  const name = service.scrubber.scrub(basename(target.real));
  const mime =
    INLINE_MIME_TYPES[extname(name).toLowerCase()] ?? (scrubResult.isText ? 'text/plain' : 'application/octet-stream');
  const files = [{ path: writeToSpool(service.home, scrubResult.content), name, mime }];
  return { type: 'text', text: scrubResult.redacted ? texts.redacted : '', files };
}
