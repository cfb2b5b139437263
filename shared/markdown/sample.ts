import type { Block, Row, Span } from './tree.ts';

/** Truncates the blocks to about `size` characters. Returns undefined if they are already shorter than that. */
export function truncateBlocks(blocks: Block[], size: number) {
  let charsLeft = size;

  function takeUntilCharLimit<T>(list: T[], truncate: (member: T) => T) {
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

  const truncateSpans = (allSpans: Span[]) => takeUntilCharLimit(allSpans, truncateText);
  const truncateRow = (cells: Row) => takeUntilCharLimit(cells, truncateSpans);

  function truncateBlock(block: Block): Block {
    switch (block.type) {
      case 'code':
        return truncateText(block);
      case 'quote':
        return { ...block, blocks: takeUntilCharLimit(block.blocks, truncateBlock) };
      case 'list':
        return {
          ...block,
          items: takeUntilCharLimit(block.items, (item) => ({
            ...item,
            blocks: takeUntilCharLimit(item.blocks, truncateBlock),
          })),
        };
      case 'table':
        return { ...block, rows: takeUntilCharLimit(block.rows, truncateRow) };
      case 'rule':
        return block;
      default:
        return { ...block, spans: truncateSpans(block.spans) };
    }
  }

  const leadingBlocks = takeUntilCharLimit(blocks, truncateBlock);
  return charsLeft <= 0 ? leadingBlocks : undefined;
}
