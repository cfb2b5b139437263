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
const MAX_TABLE_COLUMNS = 20;
/** Telegram silently drops entities beyond this number. */
const MAX_ENTITIES = 100;
/** How many characters fit in a row of buttons on a narrow phone. */
const MAX_BUTTON_ROW_CHARS = 24;
const MAX_BUTTONS_PER_ROW = 3;

/** The blocks of a rich message that Caraka sends: text only, never media or buttons. */
type RichTextBlock =
  | Extract<InputRichBlock, { type: 'paragraph' | 'heading' | 'pre' | 'table' | 'divider' }>
  | { type: 'blockquote'; blocks: RichTextBlock[] }
  | { type: 'details'; summary: RichText; blocks: RichTextBlock[] }
  | { type: 'list'; items: { blocks: RichTextBlock[] }[] };

function renderRichSpan(span: Span) {
  let text: RichText = span.text;
  if (span.code) text = { type: 'code', text };
  if (span.link) text = { type: 'url', text, url: span.text };
  if (span.bold) text = { type: 'bold', text };
  if (span.italic) text = { type: 'italic', text };
  if (span.strike) text = { type: 'strikethrough', text };
  return text;
}

function renderRichText(spans: Span[]): RichText {
  const renderedSpans = spans.map(renderRichSpan);
  return renderedSpans.length > 1 ? renderedSpans : (renderedSpans[0] ?? '');
}

function renderRichBlock(block: Block): RichTextBlock[] {
  switch (block.type) {
    case 'paragraph':
      return textOf(block.spans).trim() ? [{ type: 'paragraph', text: renderRichText(block.spans) }] : [];
    case 'heading': {
      // Telegram's heading sizes 1 and 2 are too large for a chat, so the sizes start at 3.
      const headingSize = Math.min(block.level + 2, 6) as 3 | 4 | 5 | 6;
      return block.spans.length ? [{ type: 'heading', size: headingSize, text: renderRichText(block.spans) }] : [];
    }
    case 'code':
      return block.text.trim() ? [{ type: 'pre', text: block.text, language: block.language || undefined }] : [];
    case 'quote': {
      const [summary, ...details] = block.blocks;
      if (block.folded && summary?.type === 'paragraph')
        return [{ type: 'details', summary: renderRichText(summary.spans), blocks: renderRichBlocks(details) }];
      return [{ type: 'blockquote', blocks: renderRichBlocks(block.blocks) }];
    }
    case 'list': {
      const items = block.items.map(({ number, blocks }) => ({
        blocks: renderRichBlocks(blocks),
        ...(number !== undefined && { value: number, type: '1' as const }),
      }));
      return [{ type: 'list', items }];
    }
    case 'table': {
      if (block.header.length > MAX_TABLE_COLUMNS) return renderRichBlocks(labelledRows(block));
      const cellsOf = (row: Row) =>
        row.map((cell, column) => ({
          text: renderRichText(cell),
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

/** Renders blocks. An empty result becomes "…", as Telegram refuses an empty message, list item or quotation. */
function renderRichBlocks(blocks: Block[]): RichTextBlock[] {
  const renderedBlocks = blocks.flatMap(renderRichBlock);
  return renderedBlocks.length ? renderedBlocks : [{ type: 'paragraph', text: '…' }];
}

function countBlockAndChildren(block: RichTextBlock): number {
  if (block.type === 'list') return block.items.reduce((sum, item) => sum + 1 + countBlocks(item.blocks), 1);
  if (block.type === 'blockquote' || block.type === 'details') return 1 + countBlocks(block.blocks);
  return block.type === 'table' ? 1 + block.cells.length : 1;
}
const countBlocks = (blocks: RichTextBlock[]) => blocks.reduce((sum, block) => sum + countBlockAndChildren(block), 0);

function fitsInPlainMessage(blocks: Block[]) {
  const { text, entities } = plainMessage(blocks);
  return text.length <= MAX_PLAIN_CHARS && entities.length <= MAX_ENTITIES;
}

function fitsInRichMessage(blocks: Block[]) {
  const renderedBlocks = renderRichBlocks(blocks);
  // Measure the JSON instead of the text. The JSON is always longer, so a message that passes is within Telegram's
  // limit.
  return countBlocks(renderedBlocks) <= MAX_RICH_BLOCKS && JSON.stringify(renderedBlocks).length <= MAX_RICH_CHARS;
}

/**
 * Some Telegram apps show a rich message as "not supported", and the bot is not told. Cards and notices must always be
 * readable, so only the agent's answers may be sent as rich messages.
 */
const mayBeRich = ({ kind, plain }: Content) => kind === 'answer' && !plain;

const isFolded = (block?: Block) => block?.type === 'quote' && block.folded;

export function fitsInOneMessage(content: Content) {
  const { blocks } = content;
  // Some apps cannot show a rich message. So content that ends in a folded (collapsed) quotation gets the larger, rich
  // limit only if the blocks before that quotation need a rich message anyway.
  const mayUseRich = isFolded(blocks.at(-1)) ? isRich({ ...content, blocks: blocks.slice(0, -1) }) : mayBeRich(content);
  return (mayUseRich ? fitsInRichMessage : fitsInPlainMessage)(blocks);
}

function hasTableOrHeading(block: Block): boolean {
  if (block.type === 'quote') return !block.folded && block.blocks.some(hasTableOrHeading);
  if (block.type === 'list') return block.items.some((item) => item.blocks.some(hasTableOrHeading));
  return block.type === 'table' || block.type === 'heading';
}

/** An answer is sent as a rich message only if it has a table or a heading, or is too long for a plain one. */
export const isRich = (content: Content) =>
  mayBeRich(content) && (content.blocks.some(hasTableOrHeading) || !fitsInPlainMessage(content.blocks));

export const richMessage = (blocks: Block[]) => ({
  rich_message: { blocks: renderRichBlocks(blocks), skip_entity_detection: true },
});

export function inlineKeyboardOf(buttons: Button[] = []) {
  const rows: InlineKeyboardButton[][] = [];
  for (const { label, data, style, app } of buttons) {
    const action = app ? { web_app: { url: app } } : { callback_data: data };
    const button = { text: label, ...action, style: style === 'good' ? ('success' as const) : style };
    const rowWithButton = [...(rows.at(-1) ?? []), button];
    // Telegram gives the buttons in a row equal widths, so each label must fit in its share of the row.
    const fitsInRow =
      rowWithButton.length <= MAX_BUTTONS_PER_ROW &&
      rowWithButton.every(({ text }) => text.length * rowWithButton.length <= MAX_BUTTON_ROW_CHARS);
    if (fitsInRow && rows.length) rows[rows.length - 1] = rowWithButton;
    else rows.push([button]);
  }
  return rows.length ? { inline_keyboard: rows } : undefined;
}
