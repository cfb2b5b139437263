// Renders an edit as a unified diff.
import { readFileSync, statSync } from 'node:fs';
import { isAbsolute, relative, resolve } from 'node:path';
import { structuredPatch } from 'diff';

const MAX_READ_BYTES = 2 ** 20;
/** If diffing takes longer, the card shows all the old text as removed and all the new text as added. */
const DIFF_MS = 25;
/** A change of up to this many lines is diffed with no time limit, so a busy machine still gives a proper diff. */
const FEW_LINES = 20;
const CONTEXT_LINES = 3;

export interface Edit {
  path: string;
  oldText?: string | null;
  newText: string;
}

/** Undefined if the file does not exist. `text` is absent if the file may not be read or is too large. */
function readForContext(path: string, mayRead: boolean): { text?: string } | undefined {
  try {
    const stats = statSync(path);
    return mayRead && stats.isFile() && stats.size <= MAX_READ_BYTES ? { text: readFileSync(path, 'utf8') } : {};
  } catch {
    return undefined;
  }
}

/** An agent may send only the fragment that changes, or no old text for a file that it is about to replace. */
function beforeAndAfter({ oldText, newText }: Edit, onDisk: string | undefined): [string, string] {
  if (!oldText) return [onDisk ?? '', newText];
  const at = onDisk?.indexOf(oldText) ?? -1;
  if (onDisk !== undefined && at >= 0 && !onDisk.includes(oldText, at + 1))
    return [onDisk, onDisk.slice(0, at) + newText + onDisk.slice(at + oldText.length)];
  const isFragment = !oldText.endsWith('\n') && !newText.endsWith('\n');
  return isFragment ? [`${oldText}\n`, newText && `${newText}\n`] : [oldText, newText];
}

function hunksOf(before: string, after: string, context: number) {
  const compare = (limit: { maxEditLength: number } | { timeout: number }) =>
    structuredPatch('', '', before, after, '', '', { context, ...limit })?.hunks;
  const hunks = before ? (compare({ maxEditLength: FEW_LINES }) ?? compare({ timeout: DIFF_MS })) : undefined;
  if (hunks)
    return hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
      `@@ -${oldStart},${oldLines} +${newLines ? newStart : newStart - 1},${newLines} @@`,
      lines.join('\n'),
    ]);
  const prefixLines = (sign: string, text: string) =>
    (text ? text.replace(/\n$/, '').split('\n') : []).map((line) => sign + line);
  const [removed, added] = [prefixLines('-', before), prefixLines('+', after)];
  const range = ({ length }: string[]) => `${length ? 1 : 0},${length}`;
  return [`@@ -${range(removed)} +${range(added)} @@`, ...removed, ...added];
}

/** The path for display, on one line, and relative to the workspace if it is inside. */
export function showPath(workspace: string, path: string) {
  const inside = relative(workspace, resolve(workspace, path));
  // After a symlink, `..` does not lead where it seems to, so a path with `..` is shown unchanged.
  const shown = !inside || inside.startsWith('..') || isAbsolute(inside) || path.includes('..') ? path : inside;
  return shown.includes('\n') ? JSON.stringify(shown) : shown;
}

/**
 * `mayRead` allows the file's current text on the card. `replaces` is the warning for overwriting a file that is not
 * shown.
 */
export function showEdit(edit: Edit, workspace: string, mayRead: boolean, replaces: string) {
  const file = readForContext(resolve(workspace, edit.path), mayRead);
  const name = showPath(workspace, edit.path);
  const replacesUnreadFile = file && file.text === undefined && !edit.oldText;
  const header = [
    ...(replacesUnreadFile ? [`# ${replaces}`] : []),
    `--- ${file || edit.oldText ? name : '/dev/null'}`,
    `+++ ${name}`,
  ];
  // Without `mayRead` there are no context lines, since some agents send the whole file as the old text.
  return [...header, ...hunksOf(...beforeAndAfter(edit, file?.text), mayRead ? CONTEXT_LINES : 0)].join('\n');
}
