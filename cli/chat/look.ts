// How messages look in a terminal. Every string from the chat passes through `escapeControls` before it is styled.
import { stripVTControlCharacters } from 'node:util';
import { wrapAnsi } from 'fast-wrap-ansi';
import { escapeControls, paint } from '../../shared/cli-kit/output.ts';
import { render } from '../../shared/markdown/render.ts';
import type { Block, BlockOf, Span } from '../../shared/markdown/tree.ts';
import type { Button } from '../../shared/wire/channel.ts';

const MARGIN_COLUMNS = 2;
const MAX_TEXT_COLUMNS = 100;

const textWidth = () =>
  Math.max(20, Math.min(process.stdout.columns || MAX_TEXT_COLUMNS, MAX_TEXT_COLUMNS) - MARGIN_COLUMNS - 1);

/** Styles each line separately, so that a style such as underline does not extend into the next line's margin. */
const paintLines = (style: Parameters<typeof paint>[0], text: string) =>
  text.replace(/[^\n]+/g, (line) => paint(style, line));

function styleSpan({ text, bold, italic, strike, code, link }: Span) {
  const styles = [bold && 'bold', italic && 'italic', strike && 'strikethrough', code && 'cyan', link && 'underline'];
  return paintLines(styles.filter(Boolean) as Parameters<typeof paint>[0], escapeControls(text));
}

const styleSpans = (spanList: Span[]) => spanList.map(styleSpan).join('');

const DIFF_COLOURS = { '+': 'green', '-': 'red', '@': 'dim' } as const;

function styleCodeBlock({ text, language }: BlockOf<'code'>) {
  if (language !== 'diff') return paintLines('cyan', escapeControls(text));
  return escapeControls(text).replace(/^[+\-@].*/gm, (line) => paint(DIFF_COLOURS[line[0] as '+' | '-' | '@'], line));
}

const renderBlocks = (blocks: Block[]) =>
  render(blocks, {
    spans: styleSpans,
    code: styleCodeBlock,
    heading: (block) => paintLines('bold', styleSpans(block.spans)),
    quote: paint('dim', '> '),
    rule: paint('dim', '───'),
    columns: textWidth(),
  });

// biome-ignore lint/suspicious/noControlCharactersInRegex: an ANSI escape sequence must not be split
const WORD_CHUNK_PATTERN = /((?:\x1b\[\d+m|[^ ]){1,2000})(?=([^ ]?))/gu;

/** Splits very long words first, because wrapping a non-ASCII word takes time quadratic in its length. */
const breakLongWords = (line: string) =>
  line.replace(WORD_CHUNK_PATTERN, (_, piece, nextCharacter) => (nextCharacter ? `${piece}\n` : piece));

/** Wraps between words, with a hanging indent for an indented line or a list item. */
function wrapLine(line: string) {
  const [indentAndBullet = ''] = /^ {0,16}(?:(?:•|\d{1,3}\.) )?/.exec(line) ?? [];
  const text = breakLongWords(line.slice(indentAndBullet.length));
  const rows = wrapAnsi(text, textWidth() - indentAndBullet.length, { hard: true, trim: false }).split('\n');
  return rows.map((row, index) =>
    index ? ' '.repeat(indentAndBullet.length) + row.replace(/^ (?! )/, '') : indentAndBullet + row,
  );
}

/** Splits text into rows, wrapped to the terminal's width. Piped output is not wrapped. */
const splitIntoRows = (text: string) =>
  process.stdout.isTTY ? text.replaceAll('\t', '    ').split('\n').flatMap(wrapLine) : text.split('\n');

/** A line that is only an address is left to the terminal to wrap, so that it can still be clicked or copied. */
const isLoneAddress = (line: string) => /^https:\/\/[!-~]+$/.test(stripVTControlCharacters(line));

/** Indents text. Only cards start at the left edge, so an agent's text cannot imitate a card. */
export const indentText = (text: string) =>
  text
    .split('\n')
    .flatMap((line) => (isLoneAddress(line) ? line : splitIntoRows(line)))
    .map((row) => (process.stdout.isTTY && row ? ' '.repeat(MARGIN_COLUMNS) + row : row))
    .join('\n');

export const renderMessage = (blocks: Block[]) => indentText(renderBlocks(blocks));

export const dimAndIndent = (text: string) => paintLines('dim', indentText(escapeControls(text)));

export function renderCard(blocks: Block[], buttons: Button[], firstNumber = 1) {
  const numberedButtons = buttons.map(({ label, style }, index) => {
    const colour = style ? ({ good: 'green', danger: 'red' } as const)[style] : 'cyan';
    return `${paint(['bold', colour], `[${firstNumber + index}]`)} ${escapeControls(label)}`;
  });
  const cardBorder = paint('yellow', '┃');
  return splitIntoRows(`${renderBlocks(blocks)}\n\n${numberedButtons.join('\n')}`)
    .map((row) => (row ? `${cardBorder} ${row}` : cardBorder))
    .join('\n');
}

/** Renders a running task's progress, and returns only its last `maxRows` rows. */
export const lastProgressRows = (blocks: Block[], maxRows: number) =>
  dimAndIndent(render(blocks)).split('\n').filter(Boolean).slice(-maxRows);
