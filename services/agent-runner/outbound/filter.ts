// Decides what may be sent from a workspace to a chat, for `/file`, `MEDIA:` lines and `/diff`.
import { isUtf8 } from 'node:buffer';
import type { Service } from '../../../shared/runtime/service.ts';
import type { Scrubber } from '../../../shared/scrub/scrubber.ts';
import { isCredential, resolveInside } from '../assess/paths.ts';

export const MAX_SEND_MEGABYTES = 20;
export const MAX_SEND_BYTES = MAX_SEND_MEGABYTES * 2 ** 20;

function refusalReasonForPath(path: string) {
  if (/(?:^|[\\/])\.git(?:[\\/]|$)/i.test(path)) return 'git';
  if (isCredential(path)) return 'credential';
}

/** Returns the resolved path, or a string that says why the file must not be sent. */
export function checkSendable({ home }: Service, workspace: string, path: string) {
  const target = resolveInside(workspace, path);
  if (!target) return 'outside';
  // Caraka's home may lie inside the workspace. Refuse its files, since they include every chat's history.
  if (resolveInside(home.root, target.real) && !resolveInside(home.root, workspace)) return 'credential';
  return refusalReasonForPath(target.relative) ?? target;
}

function scrubInEncoding(scrubber: Scrubber, bytes: Buffer, encoding: BufferEncoding) {
  const text = bytes.toString(encoding);
  const scrubbedText = scrubber.scrubCertain(text);
  return scrubbedText === text ? bytes : Buffer.from(scrubbedText, encoding);
}

function scrubText(scrubber: Scrubber, bytes: Buffer) {
  const byteOrderMark = bytes.length % 2 === 0 ? bytes.toString('hex', 0, 2) : '';
  if (byteOrderMark === 'fffe') return scrubInEncoding(scrubber, bytes, 'utf16le');
  if (byteOrderMark === 'feff') return scrubInEncoding(scrubber, Buffer.from(bytes).swap16(), 'utf16le').swap16();
  // Latin-1 round-trips every byte, so it works for any ASCII-compatible encoding.
  if (!bytes.includes(0)) return scrubInEncoding(scrubber, bytes, isUtf8(bytes) ? 'utf8' : 'latin1');
}

/**
 * Returns a file's content with its secrets redacted. Undefined if a binary file holds a secret, since redacting would
 * corrupt it.
 */
export function scrubContent(scrubber: Scrubber, bytes: Buffer) {
  const text = scrubText(scrubber, bytes);
  const scrubbedContent = text ?? bytes;
  if (scrubbedContent.includes(0)) {
    // Removing the zero bytes turns UTF-16 and UTF-32 text into ASCII that the scrubber can read.
    const bytesWithoutZeros = Buffer.from(scrubbedContent.filter((byte) => byte !== 0));
    if (
      [scrubbedContent, bytesWithoutZeros].some(
        (candidateBytes) => scrubInEncoding(scrubber, candidateBytes, 'latin1') !== candidateBytes,
      )
    )
      return;
  }
  return { content: scrubbedContent, isText: text !== undefined, redacted: !scrubbedContent.equals(bytes) };
}
