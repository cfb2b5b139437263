import { constants } from 'node:fs';
import { open } from 'node:fs/promises';
import { basename, extname } from 'node:path';
import { expandTilde } from '../../../../shared/base/home.ts';
import type { Service } from '../../../../shared/runtime/service.ts';
import type { ResultOf } from '../../../../shared/wire/messages.ts';
import { writeToSpool } from '../../../../shared/wire/spool.ts';
import { isIgnoredSecret } from '../../assess/index.ts';
import { checkSendable, MAX_BYTES, MAX_MEGABYTES, scrubContent } from '../../outbound/filter.ts';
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

async function readRegular(path: string) {
  // The flags refuse a path that has become a symlink since it was checked, and keep a named pipe from blocking.
  const file = await open(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  try {
    const stats = await file.stat();
    if (!stats.isFile()) return stats.isDirectory() ? 'folder' : 'special';
    if (stats.size > MAX_BYTES) return 'large';
    return stats.size ? await file.readFile() : 'empty';
  } finally {
    await file.close();
  }
}

/**
 * Copies a workspace file into the spool. The result's text says if secrets were redacted. A git-ignored file is copied
 * only if `confirmed` is set and `file` is the path from the earlier `ignored` result.
 */
export async function exportFile(
  service: Service,
  workspacePath: string,
  file: string,
  confirmed = false,
): Promise<ResultOf<'export'>> {
  const texts = exportTexts[service.config.language];
  const requested = confirmed ? file : file.trim().replace(/^["'`“‘](.+)["'`”’]$/, '$1');
  const refuse = (why: keyof typeof texts.refused): ResultOf<'export'> => ({
    type: 'failed',
    text: texts.refused[why](service.scrubber.scrub(requested) || '.', MAX_MEGABYTES),
  });

  const target = checkSendable(service, workspacePath, confirmed ? requested : expandTilde(requested));
  if (typeof target === 'string') return refuse(target);
  const bytes = await readRegular(target.real).catch(({ code }) => (code === 'ENOENT' ? 'missing' : 'unreadable'));
  if (typeof bytes === 'string') return refuse(bytes);
  const safe = scrubContent(service.scrubber, bytes);
  if (!safe) return refuse('secret');
  // If a confirmed path has since become a symlink, nobody has agreed to send its target.
  const isAgreed = confirmed && target.relative === file;
  if (!isAgreed && isIgnoredSecret(workspacePath, target.real)) return { type: 'ignored', path: target.relative };

  const name = service.scrubber.scrub(basename(target.real));
  const mime =
    INLINE_MIME_TYPES[extname(name).toLowerCase()] ?? (safe.isText ? 'text/plain' : 'application/octet-stream');
  const files = [{ path: writeToSpool(service.home, safe.content), name, mime }];
  return { type: 'text', text: safe.redacted ? texts.redacted : '', files };
}
