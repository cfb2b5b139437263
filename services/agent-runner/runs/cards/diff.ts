// An edit as a unified diff.
import { readFileSync, statSync } from 'node:fs';
import { isAbsolute, relative, resolve } from 'node:path';
import { structuredPatch } from 'diff';

const MAX_READ_BYTES = 2 ** 20;
/** Past this, the diff is all of the old text and then all of the new. */
const DIFF_MS = 25;
/** A change of so few lines is quick to find, and is not held to a clock that a busy machine can overrun. */
const FEW_LINES = 20;
const CONTEXT_LINES = 3;

export interface Edit {
  path: string;
  oldText?: string | null;
  newText: string;
}

/** `text` is absent if the file may not be read or is too large. Nothing if there is no such file. */
function look(path: string, mayRead: boolean): { text?: string } | undefined {
  try {
    const stats = statSync(path);
    return mayRead && stats.isFile() && stats.size <= MAX_READ_BYTES ? { text: readFileSync(path, 'utf8') } : {};
  } catch {
    return undefined;
  }
}

/** An agent may send only the fragment that changes, or no old text for a file that it is about to replace. */
function wholeTexts({ oldText, newText }: Edit, onDisk: string | undefined): [string, string] {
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
  const signed = (sign: string, text: string) =>
    (text ? text.replace(/\n$/, '').split('\n') : []).map((line) => sign + line);
  const [removed, added] = [signed('-', before), signed('+', after)];
  const range = ({ length }: string[]) => `${length ? 1 : 0},${length}`;
  return [`@@ -${range(removed)} +${range(added)} @@`, ...removed, ...added];
}

/** The path as the user knows it, on one line. */
export function showPath(workspace: string, path: string) {
  const inside = relative(workspace, resolve(workspace, path));
  // `..` after a symlink leads elsewhere than it reads, so such a path is shown as it came.
  const shown = !inside || inside.startsWith('..') || isAbsolute(inside) || path.includes('..') ? path : inside;
  return shown.includes('\n') ? JSON.stringify(shown) : shown;
}

/** `mayRead` lets the file's present text onto the card. `replaces` is the note for when it is overwritten unseen. */
export function showEdit(edit: Edit, workspace: string, mayRead: boolean, replaces: string) {
  const file = look(resolve(workspace, edit.path), mayRead);
  const name = showPath(workspace, edit.path);
  const unseen = file && file.text === undefined && !edit.oldText;
  const header = [
    ...(unseen ? [`# ${replaces}`] : []),
    `--- ${file || edit.oldText ? name : '/dev/null'}`,
    `+++ ${name}`,
  ];
  // Some agents send the whole of a file as its old text, so the context is left out of that too.
  return [...header, ...hunksOf(...wholeTexts(edit, file?.text), mayRead ? CONTEXT_LINES : 0)].join('\n');
}
