// Printing to a terminal or a pipe.
import { styleText } from 'node:util';

type Style = Parameters<typeof styleText>[0];

/** Styles text, unless the output is not a terminal or NO_COLOR is set. */
export const paint = (style: Style, text: string) =>
  process.stdout.isTTY && process.stdout.hasColors() ? styleText(style, text, { validateStream: false }) : text;

export function print(text = '') {
  process.stdout.write(`${text}\n`);
}

export function printError(text: string) {
  process.stderr.write(`${text}\n`);
}

/** Escapes the control characters in untrusted text, so that it cannot control the terminal or reorder a line. */
export const escapeControls = (text: string) =>
  text
    .replace(/\r\n/g, '\n')
    .replace(/(?![\n\t])[\p{Cc}\p{Bidi_Control}]/gu, (character) => `\\u{${character.charCodeAt(0).toString(16)}}`);

/** Flushes stdout and stderr and then exits, even if sockets are still open. */
export async function exit(code = process.exitCode): Promise<never> {
  await Promise.all(
    [process.stdout, process.stderr].map((stream) => new Promise((resolve) => stream.write('', resolve))),
  );
  process.exit(code);
}

const dimHeaderRow = (cell: string, row: number, _column: number) => (row ? cell : paint('dim', cell));

/** Formats rows as lines with aligned columns. Cells are coloured after padding, so escape codes add no width. */
export function columns(rows: string[][], colour = dimHeaderRow) {
  const widthOf = (column: number) => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  const padCell = (cell: string, column: number, row: string[]) =>
    column < row.length - 1 ? cell.padEnd(widthOf(column)) : cell;
  return rows.map((row, index) =>
    row.map((cell, column) => colour(padCell(cell, column, row), index, column)).join('  '),
  );
}
