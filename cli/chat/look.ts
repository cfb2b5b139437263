// How messages look in a terminal. Every string from the chat passes through `escapeControls` before it is styled.
import { wrapAnsi } from 'fast-wrap-ansi';
import { escapeControls, paint } from '../../shared/cli-kit/output.ts';
import { render } from '../../shared/markdown/render.ts';
import type { Block, BlockOf, Span } from '../../shared/markdown/tree.ts';
import type { Button } from '../../shared/wire/channel.ts';

const MARGIN = 2;
const MAX_WIDTH = 100;

const width = () => Math.max(20, Math.min(process.stdout.columns || MAX_WIDTH, MAX_WIDTH) - MARGIN - 1);

/** Line by line, so that no style runs into the margin of the next. */
const paintLines = (style: Parameters<typeof paint>[0], text: string) =>
  text.replace(/[^\n]+/g, (line) => paint(style, line));

function span({ text, bold, italic, strike, code, link }: Span) {
  const styles = [bold && 'bold', italic && 'italic', strike && 'strikethrough', code && 'cyan', link && 'underline'];
  return paintLines(styles.filter(Boolean) as Parameters<typeof paint>[0], escapeControls(text));
}

const spans = (some: Span[]) => some.map(span).join('');

const DIFF_COLOURS = { '+': 'green', '-': 'red', '@': 'dim' } as const;

function code({ text, language }: BlockOf<'code'>) {
  if (language !== 'diff') return paintLines('cyan', escapeControls(text));
  return escapeControls(text).replace(/^[+\-@].*/gm, (line) => paint(DIFF_COLOURS[line[0] as '+' | '-' | '@'], line));
}

const draw = (blocks: Block[]) =>
  render(blocks, {
    spans,
    code,
    heading: (block) => paintLines('bold', spans(block.spans)),
    quote: paint('dim', '> '),
    rule: paint('dim', '───'),
    columns: width(),
  });

// biome-ignore lint/suspicious/noControlCharactersInRegex: a style's code must stay in one piece
const WORD_PIECE = /((?:\x1b\[\d+m|[^ ]){1,2000})(?=([^ ]?))/gu;

/** Splits very long words first, because wrapping a non-ASCII word takes time quadratic in its length. */
const breakLongWords = (line: string) => line.replace(WORD_PIECE, (_, piece, more) => (more ? `${piece}\n` : piece));

/** Wraps between words, with a hanging indent for an indented line or a list item. */
function wrap(line: string) {
  const [lead = ''] = /^ {0,16}(?:(?:•|\d{1,3}\.) )?/.exec(line) ?? [];
  const text = breakLongWords(line.slice(lead.length));
  const rows = wrapAnsi(text, width() - lead.length, { hard: true, trim: false }).split('\n');
  return rows.map((row, index) => (index ? ' '.repeat(lead.length) + row.replace(/^ (?! )/, '') : lead + row));
}

/** In a pipe the text stays as it was written. */
const rowsOf = (text: string) =>
  process.stdout.isTTY ? text.replaceAll('\t', '    ').split('\n').flatMap(wrap) : text.split('\n');

/** Indents text. Only cards start at the left edge, so an agent's text cannot imitate a card. */
export const indented = (text: string) =>
  rowsOf(text)
    .map((row) => (process.stdout.isTTY && row ? ' '.repeat(MARGIN) + row : row))
    .join('\n');

export const message = (blocks: Block[]) => indented(draw(blocks));

export const dimmed = (text: string) => paintLines('dim', indented(escapeControls(text)));

export function card(blocks: Block[], buttons: Button[]) {
  const options = buttons.map(({ label, style }, index) => {
    const colour = style ? ({ good: 'green', danger: 'red' } as const)[style] : 'cyan';
    return `${paint(['bold', colour], `[${index + 1}]`)} ${escapeControls(label)}`;
  });
  const bar = paint('yellow', '┃');
  return rowsOf(`${draw(blocks)}\n\n${options.join('\n')}`)
    .map((row) => (row ? `${bar} ${row}` : bar))
    .join('\n');
}

/** The last few rows of work in progress. */
export const progressTail = (blocks: Block[], maxRows: number) =>
  dimmed(render(blocks)).split('\n').filter(Boolean).slice(-maxRows);
