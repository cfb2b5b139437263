// Lays out tables for chat apps that cannot show them.
import stringWidth from 'fast-string-width';
import { type Block, type BlockOf, type Span, textOf } from './tree.ts';

const MAX_LABEL_CHARS = 60;
const GAP = '  ';

/** One paragraph for each row, with a line for each cell under its column's name. */
export function labelledRows({ header, rows }: BlockOf<'table'>): Block[] {
  const labelled = rows.length > 0 && header.every((cell) => textOf(cell).length <= MAX_LABEL_CHARS);
  const label = (column: number): Span[] => {
    const title = (labelled && header[column]) || [];
    return title.length ? [...title.map((span) => ({ ...span, bold: true })), { text: ': ' }] : [];
  };
  return (labelled ? rows : [header, ...rows]).map((row) => ({
    type: 'paragraph',
    spans: row.flatMap((cell, column) => [...(column ? [{ text: '\n' }] : []), ...label(column), ...cell]),
  }));
}

/**
 * The table as a code block with aligned columns, if it is at most `columns` characters wide. CJK and emoji count as
 * two.
 */
export function alignedTable({ header, rows, align }: BlockOf<'table'>, columns: number): Block | undefined {
  const cells = [header, ...rows].map((row) => row.map(textOf));
  const widths = header.map((_, at) => cells.reduce((most, row) => Math.max(most, stringWidth(row[at] ?? '')), 1));
  if (widths.reduce((sum, width) => sum + GAP.length + width, -GAP.length) > columns) return;
  const pad = (cell: string, at: number) => {
    const space = ' '.repeat((widths[at] ?? 0) - stringWidth(cell));
    return align[at] === 'right' ? space + cell : cell + space;
  };
  const lines = cells.map((row) => row.map(pad).join(GAP).trimEnd());
  lines.splice(1, 0, widths.map((width) => '-'.repeat(width)).join(GAP));
  return { type: 'code', language: '', text: lines.join('\n') };
}
