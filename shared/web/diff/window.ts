// Colours a window of a diff's rows. The highlighter must begin outside any comment or string, so it is also given some
// lines from above the window, but never so many that the cost depends on the size of the file.
import { type Coloured, colourLines, grammarOf } from './colours.ts';
import type { CodeRow, FileDiff, Row } from './rows.ts';

const MAX_LEAD_LINES = 80;
/** The most rows that the highlighter gets at once, since some of its grammars take quadratic time. */
const MAX_PASSAGE_ROWS = 200;

export const isCode = (row?: Row): row is CodeRow => row !== undefined && 'newLine' in row;

/** The lines above a row as one side of the diff has them, without the rows of the `absent` kind. */
function linesAbove({ rows, afterLines }: FileDiff, index: number, absent: CodeRow['kind']) {
  const earlierRows = rows.slice(Math.max(0, index - MAX_LEAD_LINES), index);
  const lines = earlierRows.flatMap((row) => {
    if (row.kind === 'gap') return afterLines?.slice(Math.max(row.from - 1, row.to - MAX_LEAD_LINES), row.to) ?? null;
    return isCode(row) && row.kind !== absent ? row.text : [];
  });
  const knownLines = lines.slice(lines.lastIndexOf(null) + 1) as string[];
  const isFromFileStart = index <= MAX_LEAD_LINES && !lines.includes(null) && lines.length < MAX_LEAD_LINES;
  return isFromFileStart ? knownLines : fromLikelyStart(knownLines.slice(-MAX_LEAD_LINES));
}

/** A declaration most likely starts at the last of the least indented lines that follow a blank one. */
function fromLikelyStart(lines: string[]) {
  const indents = lines.map((line, index) => (lines[index - 1]?.trim() === '' ? line.search(/\S/) : -1));
  const smallestIndent = Math.min(...indents.filter((indent) => indent >= 0));
  return lines.slice(Math.max(0, indents.lastIndexOf(smallestIndent)));
}

export function colourWindow(diff: FileDiff, from: number, to: number) {
  const coloursByRow = new Map<Row, Coloured[] | undefined>();
  const grammar = grammarOf(diff.path);
  for (let start = from, end = from; grammar && start < to; start = end) {
    const limit = Math.min(to, start + MAX_PASSAGE_ROWS);
    do end++;
    while (end < limit && diff.rows[end - 1]?.kind !== 'gap');
    // The old side goes first, so that an unchanged line ends up with the colours that it has after the change.
    for (const absent of ['added', 'removed'] as const) {
      const rows = diff.rows.slice(start, end).flatMap((row) => (isCode(row) && row.kind !== absent ? row : []));
      if (!rows.some(({ kind }) => absent === 'removed' || kind === 'removed')) continue;
      const lead = linesAbove(diff, start, absent);
      const colours = colourLines([...lead, ...rows.map(({ text }) => text)], grammar);
      for (const [index, row] of rows.entries()) coloursByRow.set(row, colours[lead.length + index]);
    }
  }
  return coloursByRow;
}
