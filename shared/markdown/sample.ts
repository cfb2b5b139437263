import type { Block, Row, Span } from './tree.ts';

/** Roughly the first `size` characters of the blocks, without visiting the rest. Undefined if they are shorter. */
export function sample(blocks: Block[], size: number) {
  let charsLeft = size;

  function takeWhileRoom<T>(list: T[], truncate: (member: T) => T) {
    const takenMembers: T[] = [];
    for (const member of list) {
      if (--charsLeft <= 0) break;
      takenMembers.push(truncate(member));
    }
    return takenMembers;
  }

  function truncateText<T extends { text: string }>(node: T) {
    const takenText = node.text.slice(0, charsLeft);
    charsLeft -= takenText.length;
    return { ...node, text: takenText };
  }

  const truncateSpans = (allSpans: Span[]) => takeWhileRoom(allSpans, truncateText);
  const truncateRow = (cells: Row) => takeWhileRoom(cells, truncateSpans);

  function truncateBlock(block: Block): Block {
    switch (block.type) {
      case 'code':
        return truncateText(block);
      case 'quote':
        return { ...block, blocks: takeWhileRoom(block.blocks, truncateBlock) };
      case 'list':
        return {
          ...block,
          items: takeWhileRoom(block.items, (item) => ({ ...item, blocks: takeWhileRoom(item.blocks, truncateBlock) })),
        };
      case 'table':
        return { ...block, rows: takeWhileRoom(block.rows, truncateRow) };
      case 'rule':
        return block;
      default:
        return { ...block, spans: truncateSpans(block.spans) };
    }
  }

  const leadingBlocks = takeWhileRoom(blocks, truncateBlock);
  return charsLeft <= 0 ? leadingBlocks : undefined;
}
