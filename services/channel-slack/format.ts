// Renders the block tree as Slack's rich text. There, text is an element and never markup, so nothing in it can mention
// anyone or become a link.
import type { ActionsBlock, KnownBlock, RichTextBlockElement, RichTextElement } from '@slack/web-api';
import type { Content } from '../../shared/channel-kit/channel.ts';
import { render } from '../../shared/markdown/render.ts';
import { alignedTable, labelledRows } from '../../shared/markdown/table.ts';
import type { Block, BlockOf, Span } from '../../shared/markdown/tree.ts';
import { shorten } from '../../shared/markdown/write.ts';
import type { Button } from '../../shared/wire/channel.ts';
import { escapeMarkup } from './markup.ts';

/** Slack refuses blocks from about 13,000 characters of JSON on. The rest is left for buttons. */
const MAX_RICH_TEXT_BYTES = 8000;
const MAX_PLAIN_CHARS = 3000;
const MAX_LABEL_CHARS = 75;
const MAX_URL_CHARS = 3000;
const MAX_NOTIFICATION_CHARS = 300;
/** About as many characters of code as fit across a phone. */
const CODE_COLUMNS = 40;
const BUTTON_STYLES = { good: 'primary', danger: 'danger' } as const;

/** Slack nests nothing in a quote or a list's item, so the tree is flattened into these. */
type Piece = Span[] | BlockOf<'code'>;

function withPrefix(pieces: Piece[], prefix: string, laterPrefix = prefix): Piece[] {
  const [firstPiece] = pieces;
  const piecesWithText = Array.isArray(firstPiece) ? pieces : [[], ...pieces];
  return piecesWithText.map((piece, index) =>
    Array.isArray(piece) ? [{ text: index ? laterPrefix : prefix }, ...piece] : piece,
  );
}

function piecesOf(block: Block): Piece[] {
  switch (block.type) {
    case 'paragraph':
      return [block.spans];
    case 'heading':
      return [block.spans.map((span) => ({ ...span, bold: true }))];
    case 'code':
      return [block];
    case 'quote':
      return withPrefix(block.blocks.flatMap(piecesOf), '> ');
    case 'list':
      return block.items.flatMap(({ number, blocks }) =>
        withPrefix(blocks.flatMap(piecesOf), number === undefined ? '• ' : `${number}. `, '    '),
      );
    case 'table': {
      const alignedBlock = alignedTable(block, CODE_COLUMNS);
      if (alignedBlock) return piecesOf(alignedBlock);
      return labelledRows(block).flatMap((row, index) => [...(index ? [[]] : []), ...piecesOf(row)]);
    }
    case 'rule':
      return [[{ text: '———' }]];
  }
}

const joinAsLines = (pieces: Piece[]) =>
  pieces.flatMap((piece, index): Span[] => [
    ...(index ? [{ text: '\n' }] : []),
    ...(Array.isArray(piece) ? piece : [{ text: piece.text, code: true }]),
  ]);

/** Slack previews a link to one of its own messages even when previews are off. */
const isSafeToLink = (url: string) =>
  url.length <= MAX_URL_CHARS && URL.canParse(url) && !/(^|\.)slack\.com\.?$/.test(new URL(url).hostname);

function elementsOf(spans: Span[], hasLinks: boolean): RichTextElement[] {
  const elements: RichTextElement[] = [];
  for (const { text, link, ...style } of spans.filter((span) => span.text)) {
    const styleField = Object.values(style).some(Boolean) ? { style } : undefined;
    const previous = elements.at(-1);
    if (link && hasLinks && isSafeToLink(text)) elements.push({ type: 'link', url: text, ...styleField });
    else if (previous?.type === 'text' && !previous.style && !styleField) previous.text += text;
    else elements.push({ type: 'text', text, ...styleField });
  }
  // Slack refuses an empty text, and an empty list of elements.
  return elements.length ? elements : [{ type: 'text', text: ' ' }];
}

/** Whether Slack's own list can show this one: it holds only text, and counts from 1. */
const isSimpleList = ({ items }: BlockOf<'list'>) =>
  items.every(
    ({ number, blocks }, index) =>
      (number ?? index + 1) === index + 1 && blocks.every(({ type }) => type === 'paragraph'),
  );

function richTextOf(blocks: Block[], hasLinks: boolean) {
  const parts: RichTextBlockElement[] = [];
  const inlineOf = (inner: Block[]) => elementsOf(joinAsLines(inner.flatMap(piecesOf)), hasLinks);
  let pendingLines: Span[][] = [];

  /** Adds a part that is not running text, after the lines that came before it. */
  function addPart(part?: RichTextBlockElement) {
    while (pendingLines.at(-1)?.length === 0) pendingLines.pop();
    const elements = elementsOf(joinAsLines(pendingLines), hasLinks);
    if (pendingLines.length) parts.push({ type: 'rich_text_section', elements });
    pendingLines = [];
    if (part) parts.push(part);
  }

  for (const block of blocks) {
    if (block.type === 'quote') addPart({ type: 'rich_text_quote', elements: inlineOf(block.blocks) });
    else if (block.type === 'list' && isSimpleList(block))
      addPart({
        type: 'rich_text_list',
        style: block.items[0]?.number === undefined ? 'bullet' : 'ordered',
        elements: block.items.map((item) => ({ type: 'rich_text_section', elements: inlineOf(item.blocks) })),
      });
    else {
      // Slack leaves no gap between paragraphs or after a list, so an empty line makes one.
      if (pendingLines.length || parts.at(-1)?.type === 'rich_text_list') pendingLines.push([]);
      for (const piece of piecesOf(block)) {
        if (Array.isArray(piece)) pendingLines.push(piece);
        else addPart({ type: 'rich_text_preformatted', elements: [{ type: 'text', text: piece.text || ' ' }] });
      }
    }
  }
  addPart();
  return parts;
}

const plainText = (text: string) => ({ type: 'plain_text', text: text.trim() ? text : '…', emoji: false }) as const;

export const plainBlocksOf = (text: string): KnownBlock[] => [{ type: 'section', text: plainText(text) }];

const actionsOf = (buttons: Button[]): ActionsBlock => ({
  type: 'actions',
  elements: buttons.map(({ label, data, style }, index) => ({
    type: 'button',
    action_id: `option-${index}`,
    text: plainText(shorten(label, MAX_LABEL_CHARS)),
    value: data,
    style: style && BUTTON_STYLES[style],
  })),
});

const withButtons = (body: KnownBlock[], buttons?: Button[]) =>
  buttons?.length ? [...body, actionsOf(buttons)] : body;

/** Without `hasLinks`, an address is shown as text. */
export function blocksOf({ blocks, plain, buttons }: Omit<Content, 'kind'>, { hasLinks }: { hasLinks: boolean }) {
  const elements = plain ? [] : richTextOf(blocks, hasLinks);
  return withButtons(elements.length ? [{ type: 'rich_text', elements }] : plainBlocksOf(render(blocks)), buttons);
}

/**
 * An edit cannot turn link previews off, so it has no links. Even a plain one is rich text, because Slack lets nothing
 * else replace rich text.
 */
export function editBlocksOf({ blocks, plain, buttons }: Omit<Content, 'kind'>) {
  const elements = plain ? [] : richTextOf(blocks, false);
  if (!elements.length)
    elements.push({ type: 'rich_text_section', elements: elementsOf([{ text: render(blocks) }], false) });
  return withButtons([{ type: 'rich_text', elements }], buttons);
}

/** What a notification shows. It is markup, so it is escaped, and an invisible space keeps addresses from being links. */
export const notificationOf = (blocks: Block[]) =>
  escapeMarkup(shorten(render(blocks), MAX_NOTIFICATION_CHARS)).replaceAll('://', ':\u200b//') || '…';

export const fitsInOneMessage = ({ blocks, plain }: Content) =>
  plain
    ? render(blocks).length <= MAX_PLAIN_CHARS
    : Buffer.byteLength(JSON.stringify(richTextOf(blocks, true))) <= MAX_RICH_TEXT_BYTES;
