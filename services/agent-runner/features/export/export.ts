import { constants } from 'node:fs';
import { open } from 'node:fs/promises';
import { basename, extname } from 'node:path';
import { expandTilde } from '../../../../shared/base/home.ts';
import { code, md, paragraphs } from '../../../../shared/markdown/write.ts';
import type { Service } from '../../../../shared/runtime/service.ts';
import type { OutgoingResult } from '../../../../shared/wire/messages.ts';
import { isIgnoredSecret } from '../../assess/index.ts';
import { checkSendable, MAX_SEND_BYTES, MAX_SEND_MEGABYTES, scrubContentWithPauses } from '../../outbound/filter.ts';
import { findByName, listFolder } from './browse.ts';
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
 * Reads a workspace file for the chat, with its secrets redacted. A git-ignored file may be a secret, so it first
 * gives an `ignored` result. To send it anyway, call again with that result's path and the mode `confirmed`. In the
 * mode `search`, a missing path is looked up by name, and a single exact match is sent in the mode `found`.
 */
export async function exportFile(
  service: Service,
  workspacePath: string,
  file: string,
  mode: 'search' | 'found' | 'confirmed' = 'search',
): Promise<OutgoingResult<'export'>> {
  const texts = exportTexts[service.config.language];
  const isExactPath = mode !== 'search' || file.startsWith('./');
  const requestedPath = isExactPath ? file : file.trim().replace(/^["'`“‘](.+)["'`”’]$/, '$1');
  const refuse = (reason: keyof typeof texts.refused): OutgoingResult<'export'> => ({
    type: 'failed',
    text: texts.refused[reason](service.scrubber.scrub(requestedPath) || '.', MAX_SEND_MEGABYTES),
  });

  const target = checkSendable(service, workspacePath, mode === 'search' ? expandTilde(requestedPath) : file);
  if (typeof target === 'string') return refuse(target);
  const bytesOrRefusal = await readRegularFile(target.real).catch(({ code }) =>
    code === 'ENOENT' ? 'missing' : 'unreadable',
  );
  if (bytesOrRefusal === 'folder')
    return { type: 'entries', ...(await listFolder(service, workspacePath, target.relative)) };
  if (bytesOrRefusal === 'missing' && mode === 'search') {
    const { isExact, paths, total } = await findByName(service, workspacePath, target.relative);
    if (isExact && total === 1 && paths[0]) return exportFile(service, workspacePath, paths[0], 'found');
    if (paths.length) return { type: 'entries', paths, total };
  }
  if (typeof bytesOrRefusal === 'string') return refuse(bytesOrRefusal);
  const scrubResult = await scrubContentWithPauses(service.scrubber, bytesOrRefusal);
  if (!scrubResult) return refuse('secret');
  // The user's confirmation covers only the exact path that they saw, and not the target of a symlink put there since.
  const isPathConfirmed = mode === 'confirmed' && target.relative === file;
  if (!isPathConfirmed && isIgnoredSecret(workspacePath, target.real))
    return { type: 'ignored', path: target.relative };

  const name = service.scrubber.scrub(basename(target.real));
  const mime =
    INLINE_MIME_TYPES[extname(name).toLowerCase()] ?? (scrubResult.isText ? 'text/plain' : 'application/octet-stream');
  const files = [{ blob: scrubResult.content, name, mime }];
  const foundPath = mode === 'found' && md`${code(service.scrubber.scrub(target.relative))}`;
  return { type: 'text', text: paragraphs(foundPath, scrubResult.redacted && texts.redacted), files };
}
