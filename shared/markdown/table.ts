// Lays out tables for chat apps that cannot show them.
import stringWidth from 'fast-string-width';
import { type Block, type BlockOf, type Span, textOf } from './tree.ts';

const MAX_LABEL_CHARS = 60;
const COLUMN_GAP = '  ';

/** Converts a table to one paragraph for each row, in which each cell is a line of the form "Column: value". */
export function labelledRows({ header, rows }: BlockOf<'table'>): Block[] {
  const usesLabels = rows.length > 0 && header.every((cell) => textOf(cell).length <= MAX_LABEL_CHARS);
  const labelSpans = (column: number): Span[] => {
    const headerSpans = (usesLabels && header[column]) || [];
    return headerSpans.length ? [...headerSpans.map((span) => ({ ...span, bold: true })), { text: ': ' }] : [];
  };
  return (usesLabels ? rows : [header, ...rows]).map((row) => ({
    type: 'paragraph',
    spans: row.flatMap((cell, column) => [...(column ? [{ text: '\n' }] : []), ...labelSpans(column), ...cell]),
  }));
}

/**
 * The table as a code block with aligned columns, if it is at most `columns` characters wide. CJK and emoji count as
 * two.
 */
export function alignedTable({ header, rows, align }: BlockOf<'table'>, columns: number): Block | undefined {
  const cells = [header, ...rows].map((row) => row.map(textOf));
  const widths = header.map((_, column) =>
    cells.reduce((widest, row) => Math.max(widest, stringWidth(row[column] ?? '')), 1),
  );
  if (widths.reduce((sum, width) => sum + COLUMN_GAP.length + width, -COLUMN_GAP.length) > columns) return;
  const padCell = (cell: string, column: number) => {
    const padding = ' '.repeat((widths[column] ?? 0) - stringWidth(cell));
    return align[column] === 'right' ? padding + cell : cell + padding;
  };
  const lines = cells.map((row) => row.map(padCell).join(COLUMN_GAP).trimEnd());
  lines.splice(1, 0, widths.map((width) => '-'.repeat(width)).join(COLUMN_GAP));
  return { type: 'code', language: '', text: lines.join('\n') };
}
