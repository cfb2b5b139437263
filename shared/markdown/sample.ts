import type { Block, Row, Span } from './tree.ts';

/** Roughly the first `size` characters of the blocks, without visiting the rest. Undefined if they are shorter. */
export function sample(blocks: Block[], size: number) {
  let left = size;

  function some<T>(list: T[], each: (member: T) => T) {
    const taken: T[] = [];
    for (const member of list) {
      if (--left <= 0) break;
      taken.push(each(member));
    }
    return taken;
  }

  function text<T extends { text: string }>(holder: T) {
    const taken = holder.text.slice(0, left);
    left -= taken.length;
    return { ...holder, text: taken };
  }

  const spans = (all: Span[]) => some(all, text);
  const row = (cells: Row) => some(cells, spans);

  function one(block: Block): Block {
    switch (block.type) {
      case 'code':
        return text(block);
      case 'quote':
        return { ...block, blocks: some(block.blocks, one) };
      case 'list':
        return { ...block, items: some(block.items, (item) => ({ ...item, blocks: some(item.blocks, one) })) };
      case 'table':
        return { ...block, rows: some(block.rows, row) };
      case 'rule':
        return block;
      default:
        return { ...block, spans: spans(block.spans) };
    }
  }

  const start = some(blocks, one);
  return left <= 0 ? start : undefined;
}
