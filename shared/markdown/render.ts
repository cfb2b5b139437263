// Renders the block tree as one string: plain text by default, or with the markup that a platform supplies.
import { alignedTable, labelledRows } from './table.ts';
import { type Block, type BlockOf, type Item, type Span, textOf } from './tree.ts';

export interface Markup {
  spans(spans: Span[]): string;
  heading(block: BlockOf<'heading'>): string;
  code(block: BlockOf<'code'>): string;
  bullet: string;
  /** The text put before each line of a block quote, such as `> `. */
  quote: string;
  rule: string;
  /** How many monospace characters fit on a line of a code block. A wider table is shown as labelled rows instead. */
  columns: number;
}

const PLAIN_TEXT_MARKUP: Markup = {
  spans: textOf,
  heading: ({ spans }) => textOf(spans),
  code: ({ text }) => text,
  bullet: '•',
  quote: '> ',
  rule: '———',
  columns: 0,
};

export function render(blocks: Block[], overrides: Partial<Markup> = {}) {
  const markup = { ...PLAIN_TEXT_MARKUP, ...overrides };
  const renderBlocks = (siblings: Block[], separator = '\n\n'): string => siblings.map(renderBlock).join(separator);

  function renderItem({ number, blocks }: Item) {
    const marker = number === undefined ? `${markup.bullet} ` : `${number}. `;
    return marker + renderBlocks(blocks, '\n').replaceAll('\n', `\n${' '.repeat(marker.length)}`);
  }

  function renderBlock(block: Block) {
    switch (block.type) {
      case 'paragraph':
        return markup.spans(block.spans);
      case 'heading':
        return markup.heading(block);
      case 'code':
        return markup.code(block);
      case 'quote':
        return markup.quote + renderBlocks(block.blocks).replaceAll('\n', `\n${markup.quote}`);
      case 'list':
        return block.items.map(renderItem).join('\n');
      case 'table': {
        const alignedBlock = alignedTable(block, markup.columns);
        return renderBlocks(alignedBlock ? [alignedBlock] : labelledRows(block));
      }
      case 'rule':
        return markup.rule;
    }
  }

  return renderBlocks(blocks);
}
