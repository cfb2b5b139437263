// Renders the block tree as one string: plain text by default, or with the markup that a platform supplies.
import { alignedTable, labelledRows } from './table.ts';
import { type Block, type BlockOf, type Item, type Span, textOf } from './tree.ts';

export interface Markup {
  spans(spans: Span[]): string;
  heading(block: BlockOf<'heading'>): string;
  code(block: BlockOf<'code'>): string;
  bullet: string;
  /** The prefix of each line of a quotation. */
  quote: string;
  rule: string;
  /** How many fixed-width cells a line of code can show. A wider table becomes labelled rows. */
  columns: number;
}

const PLAIN: Markup = {
  spans: textOf,
  heading: ({ spans }) => textOf(spans),
  code: ({ text }) => text,
  bullet: '•',
  quote: '> ',
  rule: '———',
  columns: 0,
};

export function render(blocks: Block[], overrides: Partial<Markup> = {}) {
  const markup = { ...PLAIN, ...overrides };
  const all = (some: Block[], between = '\n\n'): string => some.map(one).join(between);

  function item({ number, blocks }: Item) {
    const marker = number === undefined ? `${markup.bullet} ` : `${number}. `;
    return marker + all(blocks, '\n').replaceAll('\n', `\n${' '.repeat(marker.length)}`);
  }

  function one(block: Block) {
    switch (block.type) {
      case 'paragraph':
        return markup.spans(block.spans);
      case 'heading':
        return markup.heading(block);
      case 'code':
        return markup.code(block);
      case 'quote':
        return markup.quote + all(block.blocks).replaceAll('\n', `\n${markup.quote}`);
      case 'list':
        return block.items.map(item).join('\n');
      case 'table': {
        const aligned = alignedTable(block, markup.columns);
        return all(aligned ? [aligned] : labelledRows(block));
      }
      case 'rule':
        return markup.rule;
    }
  }

  return all(blocks);
}
