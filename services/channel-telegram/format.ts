// Renders Markdown blocks as a rich message, and buttons as a keyboard.
// Blocks and entities are sent as data, so no text can become a button or an image.
import type { InlineKeyboardButton, InputRichBlock, RichText } from 'grammy/types';
import type { Content } from '../../shared/channel-kit/channel.ts';
import { labelledRows } from '../../shared/markdown/table.ts';
import { type Block, type Row, type Span, textOf } from '../../shared/markdown/tree.ts';
import type { Button } from '../../shared/wire/channel.ts';
import { plainMessage } from './entities.ts';

const MAX_PLAIN_CHARS = 4096;
const MAX_RICH_CHARS = 32_768;
const MAX_RICH_BLOCKS = 500;
const MAX_COLUMNS = 20;
/** Telegram silently drops entities beyond this number. */
const MAX_ENTITIES = 100;
/** How many characters fit in a row of buttons on a narrow phone. */
const ROW_CHARS = 24;
const ROW_BUTTONS = 3;

/** Only blocks of text, never media or buttons. */
type Rich =
  | Extract<InputRichBlock, { type: 'paragraph' | 'heading' | 'pre' | 'table' | 'divider' }>
  | { type: 'blockquote'; blocks: Rich[] }
  | { type: 'list'; items: { blocks: Rich[] }[] };

function richSpan(span: Span) {
  let text: RichText = span.text;
  if (span.code) text = { type: 'code', text };
  if (span.link) text = { type: 'url', text, url: span.text };
  if (span.bold) text = { type: 'bold', text };
  if (span.italic) text = { type: 'italic', text };
  if (span.strike) text = { type: 'strikethrough', text };
  return text;
}

function richText(spans: Span[]): RichText {
  const pieces = spans.map(richSpan);
  return pieces.length > 1 ? pieces : (pieces[0] ?? '');
}

function richBlock(block: Block): Rich[] {
  switch (block.type) {
    case 'paragraph':
      return textOf(block.spans).trim() ? [{ type: 'paragraph', text: richText(block.spans) }] : [];
    case 'heading': {
      // Sizes 1 and 2 are too large for a chat.
      const size = Math.min(block.level + 2, 6) as 3 | 4 | 5 | 6;
      return block.spans.length ? [{ type: 'heading', size, text: richText(block.spans) }] : [];
    }
    case 'code':
      return block.text.trim() ? [{ type: 'pre', text: block.text, language: block.language || undefined }] : [];
    case 'quote':
      return [{ type: 'blockquote', blocks: richBlocks(block.blocks) }];
    case 'list': {
      const items = block.items.map(({ number, blocks }) => ({
        blocks: richBlocks(blocks),
        ...(number !== undefined && { value: number, type: '1' as const }),
      }));
      return [{ type: 'list', items }];
    }
    case 'table': {
      if (block.header.length > MAX_COLUMNS) return richBlocks(labelledRows(block));
      const cellsOf = (row: Row) =>
        row.map((cell, column) => ({
          text: richText(cell),
          align: block.align[column] ?? 'left',
          valign: 'top' as const,
          ...(row === block.header && { is_header: true as const }),
        }));
      return [{ type: 'table', is_bordered: true, cells: [block.header, ...block.rows].map(cellsOf) }];
    }
    case 'rule':
      return [{ type: 'divider' }];
  }
}

/** Telegram refuses a message, an item or a quotation with nothing in it. */
function richBlocks(blocks: Block[]): Rich[] {
  const rich = blocks.flatMap(richBlock);
  return rich.length ? rich : [{ type: 'paragraph', text: '…' }];
}

function count(block: Rich): number {
  if (block.type === 'list') return block.items.reduce((sum, item) => sum + 1 + countAll(item.blocks), 1);
  if (block.type === 'blockquote') return 1 + countAll(block.blocks);
  return block.type === 'table' ? 1 + block.cells.length : 1;
}
const countAll = (blocks: Rich[]) => blocks.reduce((sum, block) => sum + count(block), 0);

function fitsPlain(blocks: Block[]) {
  const { text, entities } = plainMessage(blocks);
  return text.length <= MAX_PLAIN_CHARS && entities.length <= MAX_ENTITIES;
}

function fitsRich(blocks: Block[]) {
  const rich = richBlocks(blocks);
  // The JSON is longer than the text and its URLs together, so its length is a safe upper bound.
  return countAll(rich) <= MAX_RICH_BLOCKS && JSON.stringify(rich).length <= MAX_RICH_CHARS;
}

/** Some apps show a rich message as "not supported", and the bot is not told. So only answers may be rich. */
const mayBeRich = ({ kind, plain }: Content) => kind === 'answer' && !plain;

export const fits = (content: Content) => (mayBeRich(content) ? fitsRich : fitsPlain)(content.blocks);

function hasTableOrHeading(block: Block): boolean {
  if (block.type === 'quote') return block.blocks.some(hasTableOrHeading);
  if (block.type === 'list') return block.items.some((item) => item.blocks.some(hasTableOrHeading));
  return block.type === 'table' || block.type === 'heading';
}

/** An answer is sent as a rich message only if it has a table or a heading, or is too long for a plain one. */
export const isRich = (content: Content) =>
  mayBeRich(content) && (content.blocks.some(hasTableOrHeading) || !fitsPlain(content.blocks));

export const richMessage = (blocks: Block[]) => ({
  rich_message: { blocks: richBlocks(blocks), skip_entity_detection: true },
});

export function keyboard(buttons: Button[] = []) {
  const rows: InlineKeyboardButton[][] = [];
  for (const { label, data, style } of buttons) {
    const button = { text: label, callback_data: data, style: style === 'good' ? ('success' as const) : style };
    const row = [...(rows.at(-1) ?? []), button];
    // A row's buttons are all as wide as its widest.
    const fitsInRow = row.length <= ROW_BUTTONS && row.every(({ text }) => text.length * row.length <= ROW_CHARS);
    if (fitsInRow && rows.length) rows[rows.length - 1] = row;
    else rows.push([button]);
  }
  return rows.length ? { inline_keyboard: rows } : undefined;
}
