// Decides what may be sent from a workspace to a chat, for `/file`, `MEDIA:` lines, `/diff` and the review page.
import { isUtf8 } from 'node:buffer';
import { setImmediate } from 'node:timers/promises';
import type { Service } from '../../../shared/runtime/service.ts';
import type { Scrubber } from '../../../shared/scrub/scrubber.ts';
import { MAX_SECRET_CHARS } from '../../../shared/scrub/spans.ts';
import { isCredential, resolveInside } from '../assess/paths.ts';

export const MAX_SEND_MEGABYTES = 20;
export const MAX_SEND_BYTES = MAX_SEND_MEGABYTES * 2 ** 20;

export function refusalReasonForPath(path: string) {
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

/** A window takes a few milliseconds to search. Windows overlap by more than any secret that is matched. */
const WINDOW_CHARS = 8 * MAX_SECRET_CHARS;
const OVERLAP_CHARS = 2 * MAX_SECRET_CHARS;

/** Work that yields wherever it may be paused. */
type Pausable<Result> = Generator<void, Result>;

function* mayHoldSecret(scrubber: Scrubber, text: string): Pausable<boolean> {
  for (let start = 0; start < text.length; start += WINDOW_CHARS) {
    const window = text.slice(start, start + WINDOW_CHARS + OVERLAP_CHARS);
    if (scrubber.scrubCertain(window) !== window) return true;
    yield;
  }
  return false;
}

function* scrubInEncoding(scrubber: Scrubber, bytes: Buffer, encoding: BufferEncoding): Pausable<Buffer> {
  const text = bytes.toString(encoding);
  if (!(yield* mayHoldSecret(scrubber, text))) return bytes;
  const scrubbedText = scrubber.scrubCertain(text);
  return scrubbedText === text ? bytes : Buffer.from(scrubbedText, encoding);
}

function* scrubText(scrubber: Scrubber, bytes: Buffer): Pausable<Buffer | undefined> {
  const byteOrderMark = bytes.length % 2 === 0 ? bytes.toString('hex', 0, 2) : '';
  if (byteOrderMark === 'fffe') return yield* scrubInEncoding(scrubber, bytes, 'utf16le');
  if (byteOrderMark === 'feff')
    return (yield* scrubInEncoding(scrubber, Buffer.from(bytes).swap16(), 'utf16le')).swap16();
  // Latin-1 round-trips every byte, so it works for any ASCII-compatible encoding.
  if (!bytes.includes(0)) return yield* scrubInEncoding(scrubber, bytes, isUtf8(bytes) ? 'utf8' : 'latin1');
}

function* withoutZeros(bytes: Buffer): Pausable<Buffer> {
  const parts: Uint8Array[] = [];
  for (let start = 0; start < bytes.length; start += WINDOW_CHARS) {
    parts.push(bytes.subarray(start, start + WINDOW_CHARS).filter((byte) => byte !== 0));
    yield;
  }
  return Buffer.concat(parts);
}

function* scrubInSteps(scrubber: Scrubber, bytes: Buffer) {
  const text = yield* scrubText(scrubber, bytes);
  const scrubbedContent = text ?? bytes;
  if (scrubbedContent.includes(0)) {
    // Removing the zero bytes turns UTF-16 and UTF-32 text into ASCII that the scrubber can read.
    for (const candidateBytes of [scrubbedContent, yield* withoutZeros(scrubbedContent)])
      if ((yield* scrubInEncoding(scrubber, candidateBytes, 'latin1')) !== candidateBytes) return;
  }
  return { content: scrubbedContent, isText: text !== undefined, redacted: !scrubbedContent.equals(bytes) };
}

/**
 * Returns a file's content with its secrets redacted. Undefined if a binary file holds a secret, since redacting would
 * corrupt it.
 */
export function scrubContent(scrubber: Scrubber, bytes: Buffer) {
  const steps = scrubInSteps(scrubber, bytes);
  for (let step = steps.next(); ; step = steps.next()) if (step.done) return step.value;
}

/** Like `scrubContent`, but lets other runs go on meanwhile, since 20 MB take up to two seconds. */
export async function scrubContentWithPauses(scrubber: Scrubber, bytes: Buffer) {
  const steps = scrubInSteps(scrubber, bytes);
  for (let step = steps.next(); ; step = steps.next()) {
    if (step.done) return step.value;
    await setImmediate();
  }
}
