import { constants } from 'node:fs';
import { open } from 'node:fs/promises';
import { basename, extname } from 'node:path';
import { expandTilde } from '../../../../shared/base/home.ts';
import type { Service } from '../../../../shared/runtime/service.ts';
import type { ResultOf } from '../../../../shared/wire/messages.ts';
import { writeToSpool } from '../../../../shared/wire/spool.ts';
import { isIgnoredSecret } from '../../assess/index.ts';
import { admit, MOST_BYTES, MOST_MEGABYTES, scrubContent } from '../../outbound/filter.ts';
import { exportTexts } from './texts.ts';

/** The kinds that a chat app shows in place. */
const MIME: Record<string, string> = {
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
  // It must not have become a link since it was checked, and a pipe must not keep the open waiting.
  const file = await open(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  try {
    const stats = await file.stat();
    if (!stats.isFile()) return stats.isDirectory() ? 'folder' : 'special';
    if (stats.size > MOST_BYTES) return 'large';
    return stats.size ? await file.readFile() : 'empty';
  } finally {
    await file.close();
  }
}

/**
 * Copies a file of the workspace into the spool. The result's text says what was taken out of it, if anything.
 * A file that git ignores is copied only if `confirmed`, and `file` is then the path that the `ignored` result gave.
 */
export async function exportFile(
  service: Service,
  workspacePath: string,
  file: string,
  confirmed = false,
): Promise<ResultOf<'export'>> {
  const texts = exportTexts[service.config.language];
  const asked = confirmed ? file : file.trim().replace(/^["'`“‘](.+)["'`”’]$/, '$1');
  const refuse = (why: keyof typeof texts.refused): ResultOf<'export'> => ({
    type: 'failed',
    text: texts.refused[why](service.scrubber.scrub(asked) || '.', MOST_MEGABYTES),
  });

  const target = admit(service, workspacePath, confirmed ? asked : expandTilde(asked));
  if (typeof target === 'string') return refuse(target);
  const bytes = await readRegular(target.real).catch(({ code }) => (code === 'ENOENT' ? 'missing' : 'unreadable'));
  if (typeof bytes === 'string') return refuse(bytes);
  const safe = scrubContent(service.scrubber, bytes);
  if (!safe) return refuse('secret');
  // A confirmed path that has since become a link leads to a file that nobody agreed to.
  const isAgreed = confirmed && target.relative === file;
  if (!isAgreed && isIgnoredSecret(workspacePath, target.real)) return { type: 'ignored', path: target.relative };

  const name = service.scrubber.scrub(basename(target.real));
  const mime = MIME[extname(name).toLowerCase()] ?? (safe.isText ? 'text/plain' : 'application/octet-stream');
  const files = [{ path: writeToSpool(service.home, safe.content), name, mime }];
  return { type: 'text', text: safe.redacted ? texts.redacted : '', files };
}
