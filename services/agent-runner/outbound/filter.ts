// What may leave a workspace for a chat. `/file`, `MEDIA:` and `/diff` all ask here.
import { isUtf8 } from 'node:buffer';
import type { Service } from '../../../shared/runtime/service.ts';
import type { Scrubber } from '../../../shared/scrub/scrubber.ts';
import { isCredential, resolveInside } from '../assess/paths.ts';

export const MOST_MEGABYTES = 20;
export const MOST_BYTES = MOST_MEGABYTES * 2 ** 20;

function refusalByName(path: string) {
  if (/(?:^|[\\/])\.git(?:[\\/]|$)/i.test(path)) return 'git';
  if (isCredential(path)) return 'credential';
}

/** Where the path really leads, or why nothing there may be sent. */
export function admit({ home }: Service, workspace: string, path: string) {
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
  const mark = bytes.length % 2 === 0 ? bytes.toString('hex', 0, 2) : '';
  if (mark === 'fffe') return scrubAs(scrubber, bytes, 'utf16le');
  if (mark === 'feff') return scrubAs(scrubber, Buffer.from(bytes).swap16(), 'utf16le').swap16();
  // Latin-1 gives every byte back as it was, so it serves for any encoding that agrees with ASCII.
  if (!bytes.includes(0)) return scrubAs(scrubber, bytes, isUtf8(bytes) ? 'utf8' : 'latin1');
}

/** The content with its secrets redacted, or undefined if it holds one that cannot be taken out without breaking it. */
export function scrubContent(scrubber: Scrubber, bytes: Buffer) {
  const text = scrubText(scrubber, bytes);
  const content = text ?? bytes;
  if (content.includes(0)) {
    // Without its zero bytes, text of any width reads as ASCII.
    const narrow = Buffer.from(content.filter((byte) => byte !== 0));
    if ([content, narrow].some((view) => scrubAs(scrubber, view, 'latin1') !== view)) return;
  }
  return { content, isText: text !== undefined, redacted: !content.equals(bytes) };
}
