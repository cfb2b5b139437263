// Decides what may be sent from a workspace to a chat, for `/file`, `MEDIA:` lines and `/diff`.
import { isUtf8 } from 'node:buffer';
import type { Service } from '../../../shared/runtime/service.ts';
import type { Scrubber } from '../../../shared/scrub/scrubber.ts';
import { isCredential, resolveInside } from '../assess/paths.ts';

export const MAX_MEGABYTES = 20;
export const MAX_BYTES = MAX_MEGABYTES * 2 ** 20;

function refusalByName(path: string) {
  if (/(?:^|[\\/])\.git(?:[\\/]|$)/i.test(path)) return 'git';
  if (isCredential(path)) return 'credential';
}

/** Returns the resolved path, or a string that says why the file must not be sent. */
export function checkSendable({ home }: Service, workspace: string, path: string) {
  const target = resolveInside(workspace, path);
  if (!target) return 'outside';
  // A workspace can hold Caraka's home, with every chat's history in it.
  if (resolveInside(home.root, target.real) && !resolveInside(home.root, workspace)) return 'credential';
  return refusalByName(target.relative) ?? target;
}

function scrubAs(scrubber: Scrubber, bytes: Buffer, encoding: BufferEncoding) {
  const text = bytes.toString(encoding);
  const safe = scrubber.scrubCertain(text);
  return safe === text ? bytes : Buffer.from(safe, encoding);
}

function scrubText(scrubber: Scrubber, bytes: Buffer) {
  const byteOrderMark = bytes.length % 2 === 0 ? bytes.toString('hex', 0, 2) : '';
  if (byteOrderMark === 'fffe') return scrubAs(scrubber, bytes, 'utf16le');
  if (byteOrderMark === 'feff') return scrubAs(scrubber, Buffer.from(bytes).swap16(), 'utf16le').swap16();
  // Latin-1 round-trips every byte, so it works for any ASCII-compatible encoding.
  if (!bytes.includes(0)) return scrubAs(scrubber, bytes, isUtf8(bytes) ? 'utf8' : 'latin1');
}

/** The content with its secrets redacted, or undefined if it holds one that cannot be taken out without breaking it. */
export function scrubContent(scrubber: Scrubber, bytes: Buffer) {
  const text = scrubText(scrubber, bytes);
  const content = text ?? bytes;
  if (content.includes(0)) {
    // Removing the zero bytes turns UTF-16 and UTF-32 text into ASCII that the scrubber can read.
    const withoutZeros = Buffer.from(content.filter((byte) => byte !== 0));
    if ([content, withoutZeros].some((view) => scrubAs(scrubber, view, 'latin1') !== view)) return;
  }
  return { content, isText: text !== undefined, redacted: !content.equals(bytes) };
}
