// Prepares one changed file for the review page. Both of its versions are scrubbed whole, as `/file` would, because a
// hunk alone may show only a part of a secret, which the scrubber would not recognise.
import { isUtf8 } from 'node:buffer';
import { setImmediate } from 'node:timers/promises';
import type { Service } from '../../../shared/runtime/service.ts';
import { REDACTION } from '../../../shared/scrub/spans.ts';
import type { FileContent } from '../../../shared/wire/changes.ts';
import { makeVisible } from '../base/visible.ts';
import type { Change } from '../git/snapshot.ts';
import { type Omission, withoutHunkContext } from './changed-files.ts';
import { scrubContentWithPauses } from './filter.ts';
import { diffTexts } from './texts.ts';

/** A longer text is not given whole, so its hunks are shown without more context. */
const MAX_WHOLE_TEXT_BYTES = 2 * 2 ** 20;
const LINES_BETWEEN_PAUSES = 10_000;

const IMAGE_SIGNATURES = [
  ['image/png', /^\x89PNG\r\n/],
  ['image/jpeg', /^\xff\xd8\xff/],
  ['image/gif', /^GIF8[79]a/],
  ['image/webp', /^RIFF.{4}WEBP/s],
] as const;

/** A file's content before and after a change. A new file has no `before`, and a deleted one no `after`. */
export interface Versions {
  before?: Buffer;
  after?: Buffer;
}

const existingVersions = ({ before, after }: Versions) => [before, after].filter((bytes) => bytes !== undefined);

/** Lines are Latin-1 strings until they are shown, so that they compare byte for byte in any encoding. */
const linesOf = (bytes: Buffer) => bytes.toString('latin1').split('\n');

async function mapLines(lines: string[], show: (line: string) => string) {
  const chunks: string[] = [];
  for (let start = 0; start < lines.length; start += LINES_BETWEEN_PAUSES) {
    if (start) await setImmediate();
    const chunk = lines.slice(start, start + LINES_BETWEEN_PAUSES);
    chunks.push(chunk.map(show).join('\n'));
  }
  return chunks.join('\n');
}

/** Maps each line that holds a secret, in either version, to its redacted form. */
async function findRedactedLines({ scrubber }: Service, versions: Versions) {
  const redactedLines = new Map<string, string>();
  for (const bytes of existingVersions(versions)) {
    const scrubbed = await scrubContentWithPauses(scrubber, bytes);
    if (!scrubbed) return 'secret';
    if (!scrubbed.isText) return 'binary';
    if (!scrubbed.redacted) continue;
    const [lines, scrubbedLines] = [linesOf(bytes), linesOf(scrubbed.content)];
    // A redaction covers no line break, so this can only be UTF-16, whose lines git does not see.
    if (lines.length !== scrubbedLines.length) return 'secret';
    for (const [index, line] of lines.entries()) {
      const scrubbedLine = scrubbedLines[index] ?? '';
      if (scrubbedLine === line) continue;
      const isRedactedTwoWays = (redactedLines.get(line) ?? scrubbedLine) !== scrubbedLine;
      redactedLines.set(line, isRedactedTwoWays ? REDACTION : scrubbedLine);
    }
  }
  return redactedLines;
}

function toVisibleText(line: string) {
  if (!/[^\t -~]/.test(line)) return line;
  const bytes = Buffer.from(line, 'latin1');
  return makeVisible(isUtf8(bytes) ? bytes.toString() : line);
}

export async function textContent(
  service: Service,
  path: string,
  { madeExecutable }: Change,
  versions: Versions,
  section?: Buffer,
): Promise<FileContent | Omission> {
  const texts = diffTexts[service.config.language];
  const redactedLines = await findRedactedLines(service, versions);
  if (typeof redactedLines === 'string') return redactedLines;
  // A carriage return is worth showing only if some lines lack it.
  const isAllCrlf = existingVersions(versions).every((bytes) => !/(?<!\r)\n/.test(bytes.toString('latin1')));
  const showLine = (line: string) => {
    const safeLine = redactedLines.get(line) ?? line;
    return toVisibleText(isAllCrlf ? safeLine.replace(/\r$/, '') : safeLine);
  };
  const showPatchLine = (line: string) => (/^[-+ ]/.test(line) ? line.charAt(0) + showLine(line.slice(1)) : line);

  const patch = withoutHunkContext(section);
  const hunks = patch.slice(patch.indexOf('\n@@ ') + 1 || patch.length);
  const { before, after } = versions;
  const isWholeTextUseful = before && after && after.length <= MAX_WHOLE_TEXT_BYTES;
  return {
    type: 'text',
    path,
    patch: await mapLines(hunks.split('\n'), showPatchLine),
    after: isWholeTextUseful ? await mapLines(linesOf(after), showLine) : undefined,
    notes: [
      ...(madeExecutable === undefined ? [] : [madeExecutable ? texts.madeExecutable : texts.madeNotExecutable]),
      ...(redactedLines.size ? [texts.secretsHidden] : []),
    ],
  };
}

function imageOf(bytes?: Buffer) {
  const [mime] = IMAGE_SIGNATURES.find(([, signature]) => signature.test(bytes?.toString('latin1', 0, 12) ?? '')) ?? [];
  return bytes && mime && { mime, base64: bytes.toString('base64') };
}

export async function imageContent(
  { scrubber }: Service,
  path: string,
  versions: Versions,
): Promise<FileContent | Omission> {
  const [before, after] = [imageOf(versions.before), imageOf(versions.after)];
  if ((versions.before && !before) || (versions.after && !after)) return 'binary';
  for (const bytes of existingVersions(versions))
    if ((await scrubContentWithPauses(scrubber, bytes))?.redacted !== false) return 'secret';
  return { type: 'image', path, before, after };
}
