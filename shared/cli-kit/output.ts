// Writing to a terminal, or to whatever stands in for one.
import { styleText } from 'node:util';

type Style = Parameters<typeof styleText>[0];

/** Plain when the output is no terminal, or NO_COLOR is set. */
export const paint = (style: Style, text: string) =>
  process.stdout.isTTY && process.stdout.hasColors() ? styleText(style, text, { validateStream: false }) : text;

export const print = (text = '') => void process.stdout.write(`${text}\n`);

export const printError = (text: string) => void process.stderr.write(`${text}\n`);

/** Text from elsewhere, with whatever could steer a terminal or reorder a line made visible. */
export const inert = (text: string) =>
  text
    .replace(/\r\n/g, '\n')
    .replace(/(?![\n\t])[\p{Cc}\p{Bidi_Control}]/gu, (c) => `\\u{${c.charCodeAt(0).toString(16)}}`);

/** Ends the process once its output has left, whatever sockets are still open. */
export async function exit(code = process.exitCode): Promise<never> {
  await Promise.all([process.stdout, process.stderr].map((stream) => new Promise((done) => stream.write('', done))));
  process.exit(code);
}

const dimHeading = (cell: string, row: number, _column: number) => (row ? cell : paint('dim', cell));

/** Aligned columns. `colour` is applied after padding, so that its codes take no width. */
export function columns(rows: string[][], colour = dimHeading) {
  const widthOf = (column: number) => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  const pad = (cell: string, column: number, row: string[]) =>
    column < row.length - 1 ? cell.padEnd(widthOf(column)) : cell;
  return rows.map((row, index) => row.map((cell, column) => colour(pad(cell, column, row), index, column)).join('  '));
}
