// Renders an edit as a unified diff.
import { readFileSync, statSync } from 'node:fs';
import { isAbsolute, relative, resolve } from 'node:path';
import { structuredPatch } from 'diff';
import { freeCopiesOf } from '../../base/garbage.ts';

const MAX_READ_BYTES = 2 ** 20;
/**
 * The time limit for computing a diff. After it, the card shows all the old text as removed and all the new text as
 * added.
 */
const DIFF_TIMEOUT_MS = 25;
/** A change of up to this many lines is diffed with no time limit, so a busy machine still gives a proper diff. */
const SMALL_CHANGE_LINES = 20;
const CONTEXT_LINES = 3;

export interface Edit {
  path: string;
  oldText?: string | null;
  newText: string;
}

/**
 * Reads the file that an edit changes. Returns undefined if it does not exist, and no `text` if it may not be read or
 * is too large.
 */
function readForContext(path: string, mayRead: boolean): { text?: string } | undefined {
  try {
    const stats = statSync(path);
    return mayRead && stats.isFile() && stats.size <= MAX_READ_BYTES ? { text: readFileSync(path, 'utf8') } : {};
  } catch {
    return undefined;
  }
}

/**
 * Returns the texts to diff. An agent may send only the changed fragment, or no old text at all, so the file on disk
 * fills in what is missing.
 */
function textsBeforeAndAfter({ oldText, newText }: Edit, textOnDisk: string | undefined): [string, string] {
  if (!oldText) return [textOnDisk ?? '', newText];
  const matchIndex = textOnDisk?.indexOf(oldText) ?? -1;
  if (textOnDisk !== undefined && matchIndex >= 0 && !textOnDisk.includes(oldText, matchIndex + 1))
    return [textOnDisk, textOnDisk.slice(0, matchIndex) + newText + textOnDisk.slice(matchIndex + oldText.length)];
  const isFragment = !oldText.endsWith('\n') && !newText.endsWith('\n');
  return isFragment ? [`${oldText}\n`, newText && `${newText}\n`] : [oldText, newText];
}

function hunksOf(oldContent: string, newContent: string, contextLines: number) {
  function diffWithLimit(limit: { maxEditLength: number } | { timeout: number }) {
    const patch = structuredPatch('', '', oldContent, newContent, '', '', { context: contextLines, ...limit });
    freeCopiesOf(oldContent.length + newContent.length);
    return patch?.hunks;
  }
  const hunks = oldContent
    ? (diffWithLimit({ maxEditLength: SMALL_CHANGE_LINES }) ?? diffWithLimit({ timeout: DIFF_TIMEOUT_MS }))
    : undefined;
  if (hunks)
    return hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
      `@@ -${oldStart},${oldLines} +${newLines ? newStart : newStart - 1},${newLines} @@`,
      lines.join('\n'),
    ]);
  const [removed, added] = [wholeSide('-', oldContent), wholeSide('+', newContent)];
  return [`@@ -${removed.range} +${added.range} @@`, ...removed.blocks, ...added.blocks];
}

/** One side of a hunk that replaces everything. It is not split into lines, of which there may be millions. */
function wholeSide(sign: string, content: string) {
  if (!content) return { range: '0,0', blocks: [] };
  const text = content.endsWith('\n') ? content.slice(0, -1) : content;
  const block = sign + text.replace(/\n/g, `\n${sign}`);
  return { range: `1,${block.length - text.length}`, blocks: [block] };
}

/** The path for display, on one line, and relative to the workspace if it is inside. */
export function showPath(workspace: string, path: string) {
  const relativePath = relative(workspace, resolve(workspace, path));
  // Show a path that contains `..` unchanged. Simplifying `link/../file` to `file` is wrong if `link` is a symlink.
  const displayPath =
    !relativePath || relativePath.startsWith('..') || isAbsolute(relativePath) || path.includes('..')
      ? path
      : relativePath;
  return displayPath.includes('\n') ? JSON.stringify(displayPath) : displayPath;
}

/**
 * Renders an edit as a unified diff. The file's current text is shown only if `mayRead` is true. `overwriteWarning` is
 * added when the edit replaces a file whose text is not shown.
 */
export function showEdit(edit: Edit, workspace: string, mayRead: boolean, overwriteWarning: string) {
  const file = readForContext(resolve(workspace, edit.path), mayRead);
  const displayPath = showPath(workspace, edit.path);
  const replacesUnreadFile = file && file.text === undefined && !edit.oldText;
  const header = [
    ...(replacesUnreadFile ? [`# ${overwriteWarning}`] : []),
    `--- ${file || edit.oldText ? displayPath : '/dev/null'}`,
    `+++ ${displayPath}`,
  ];
  // If the file may not be read, show no context lines. Some agents send the whole file as the edit's old text, so
  // context lines would reveal it.
  return [...header, ...hunksOf(...textsBeforeAndAfter(edit, file?.text), mayRead ? CONTEXT_LINES : 0)].join('\n');
}
