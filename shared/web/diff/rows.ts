// Turns one file's patch into the rows of its diff. This is quick: colours and marks are left until a row is drawn.
import { type CodeLine, linesOf, readPatchLines, splitDiff } from './patch.ts';
import { pairLines } from './words.ts';

export interface CodeRow extends CodeLine {
  /** The text of the line that this one replaces, or that replaces it. */
  partner?: string;
}

/** Unchanged lines that the patch leaves out, by their numbers after the change, both included. */
export interface Gap {
  kind: 'gap';
  from: number;
  to: number;
  /** What git found above the next hunk, such as the first line of its function. */
  heading: string;
}

export type Row = CodeRow | Gap | { kind: 'note'; text: string } | { kind: 'noNewline' };

export interface FileDiff {
  path: string;
  rows: Row[];
  /** The whole file after the change. Without it, gaps cannot be expanded. */
  afterLines?: string[];
}

function findPartners(rows: Row[]) {
  let run: Record<'removed' | 'added', CodeRow[]> = { removed: [], added: [] };
  for (const row of [...rows, undefined]) {
    if (row?.kind === 'removed' || row?.kind === 'added') run[row.kind].push(row);
    else if (row?.kind !== 'noNewline') {
      for (const [before, after] of pairLines(run.removed, run.added))
        [before.partner, after.partner] = [after.text, before.text];
      run = { removed: [], added: [] };
    }
  }
}

/** `patch` is the unified diff of this one file, with or without its headers. `after` is its whole new text. */
export function readDiff({ path = '', patch, after }: { path?: string; patch: string; after?: string }): FileDiff {
  const rows: Row[] = [];
  let nextLine = 1;
  function skipTo(line: number, heading = '') {
    if (line > nextLine) rows.push({ kind: 'gap', from: nextLine, to: line - 1, heading });
    nextLine = line;
  }
  const body = splitDiff(patch).flatMap((part) => linesOf(part.patch));
  for (const line of readPatchLines(body)) {
    if (line.kind === 'hunk') skipTo(line.newLine, line.heading);
    else if (line.kind === 'other') rows.push({ kind: 'note', text: line.text });
    else if (!('newLine' in line)) rows.push({ kind: 'noNewline' });
    else {
      rows.push(line);
      if (line.kind !== 'removed') nextLine++;
    }
  }
  const afterLines = after === undefined ? undefined : linesOf(after);
  if (afterLines) skipTo(afterLines.length + 1);
  findPartners(rows);
  return { path, rows, afterLines };
}
