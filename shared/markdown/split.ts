// Splits the block tree into messages. Each message is a complete tree, so no code block or style is left unclosed.
import { truncateBlocks } from './sample.ts';
import { labelledRows } from './table.ts';
import { type Block, type BlockOf, type Span, textOf } from './tree.ts';

/** Whether these blocks fit in one message, as the platform measures its length. */
export type Fits = (blocks: Block[]) => boolean;
type BlockSplit = [head: Block[], tail: Block[]];

/** Binary search for the largest count that passes. It tries small counts first, so a huge `maxCount` is cheap. */
function largestPassingCount(maxCount: number, passes: (count: number) => boolean) {
  let [highestPassingCount, lowestFailingCount] = [0, maxCount + 1];
  while (lowestFailingCount - highestPassingCount > 1) {
    const trialCount =
      lowestFailingCount > maxCount
        ? Math.min(maxCount, highestPassingCount * 4 + 1)
        : (highestPassingCount + lowestFailingCount) >> 1;
    if (passes(trialCount)) highestPassingCount = trialCount;
    else lowestFailingCount = trialCount;
  }
  return highestPassingCount;
}

/** The best place to cut at or before `limit`: after a line, else after a word, else between characters. */
export function breakBefore(text: string, limit: number) {
  if (limit >= text.length) return text.length;
  const textBeforeLimit = text.slice(0, limit);
  for (const separator of ['\n', ' ']) {
    const cutIndex = textBeforeLimit.lastIndexOf(separator) + 1;
    if (cutIndex > limit * 0.8) return cutIndex;
  }
  const character = new Intl.Segmenter().segment(text.slice(0, limit + 2)).containing(limit);
  return character?.index || textBeforeLimit.replace(/[\ud800-\udbff]$/, '').length;
}

function sliceSpans(spans: Span[], from: number, to: number) {
  const slicedSpans: Span[] = [];
  let spanStart = 0;
  for (const span of spans) {
    if (spanStart >= to) break;
    const text = span.text.slice(Math.max(0, from - spanStart), to - spanStart);
    // Half a URL would lead somewhere else, so a span that was cut is no longer a link.
    if (text) slicedSpans.push(text.length === span.text.length ? span : { ...span, text, link: undefined });
    spanStart += span.text.length;
  }
  return slicedSpans;
}

function cutText(text: string, slice: (from: number, to: number) => Block, fitsThisMessage: Fits): BlockSplit {
  const prefixFits = (count: number) => fitsThisMessage([slice(0, count)]);
  let cutIndex = text.length;
  // Shrink until the text fits. Cutting can make the rendered text longer: half a URL is no link, so it gets escaped.
  do cutIndex = breakBefore(text, largestPassingCount(cutIndex - 1, prefixFits));
  while (cutIndex && !prefixFits(cutIndex));
  return [cutIndex ? [slice(0, cutIndex)] : [], [slice(cutIndex, text.length)]];
}

function cutList({ items }: BlockOf<'list'>, fitsThisMessage: Fits, fitsOwnMessage: Fits): BlockSplit {
  const toListBlocks = (listItems: typeof items): Block[] =>
    listItems.length ? [{ type: 'list', items: listItems }] : [];
  const fittingItemCount = largestPassingCount(items.length - 1, (length) =>
    fitsThisMessage(toListBlocks(items.slice(0, length))),
  );
  const [wholeItems, nextItem] = [items.slice(0, fittingItemCount), items[fittingItemCount]];
  if (nextItem && !fitsOwnMessage(toListBlocks([nextItem]))) {
    const [head, tail] = cutBlocks(
      nextItem.blocks,
      (blocks) => fitsThisMessage(toListBlocks([...wholeItems, { ...nextItem, blocks }])),
      (blocks) => fitsOwnMessage(toListBlocks([{ ...nextItem, blocks }])),
    );
    // The rest of a cut list item continues in the next message, without a bullet or number.
    if (head.length)
      return [
        toListBlocks([...wholeItems, { ...nextItem, blocks: head }]),
        [...tail, ...toListBlocks(items.slice(fittingItemCount + 1))],
      ];
  }
  return [toListBlocks(wholeItems), toListBlocks(items.slice(fittingItemCount))];
}

function cutTable(table: BlockOf<'table'>, fitsThisMessage: Fits, fitsOwnMessage: Fits): BlockSplit {
  const tableWithRows = (from: number, to?: number): Block[] => [{ ...table, rows: table.rows.slice(from, to) }];
  const fittingRowCount = largestPassingCount(table.rows.length - 1, (length) =>
    fitsThisMessage(tableWithRows(0, length)),
  );
  if (fittingRowCount) return [tableWithRows(0, fittingRowCount), tableWithRows(fittingRowCount)];
  return fitsOwnMessage(tableWithRows(0, 1))
    ? [[], [table]]
    : cutBlocks(labelledRows(table), fitsThisMessage, fitsOwnMessage);
}

function cutBlock(block: Block, fitsThisMessage: Fits, fitsOwnMessage: Fits): BlockSplit {
  switch (block.type) {
    case 'paragraph':
    case 'heading':
      return cutText(
        textOf(block.spans),
        (from, to) => ({ ...block, spans: sliceSpans(block.spans, from, to) }),
        fitsThisMessage,
      );
    case 'code':
      return cutText(block.text, (from, to) => ({ ...block, text: block.text.slice(from, to) }), fitsThisMessage);
    case 'quote': {
      const toQuoteBlocks = (blocks: Block[]): Block[] => (blocks.length ? [{ type: 'quote', blocks }] : []);
      const [head, tail] = cutBlocks(
        block.blocks,
        (blocks) => fitsThisMessage(toQuoteBlocks(blocks)),
        (blocks) => fitsOwnMessage(toQuoteBlocks(blocks)),
      );
      return [toQuoteBlocks(head), toQuoteBlocks(tail)];
    }
    case 'list':
      return cutList(block, fitsThisMessage, fitsOwnMessage);
    case 'table':
      return cutTable(block, fitsThisMessage, fitsOwnMessage);
    case 'rule':
      return [[], [block]];
  }
}

/**
 * Divides blocks into those for this message and the remainder. A block that would fit in a message of its own moves
 * there whole. Only a larger block is cut.
 */
function cutBlocks(blocks: Block[], fitsThisMessage: Fits, fitsOwnMessage: Fits): BlockSplit {
  const fittingBlockCount = largestPassingCount(blocks.length, (length) => fitsThisMessage(blocks.slice(0, length)));
  const [wholeBlocks, nextBlock] = [blocks.slice(0, fittingBlockCount), blocks[fittingBlockCount]];
  if (!nextBlock || fitsOwnMessage([nextBlock])) return [wholeBlocks, blocks.slice(fittingBlockCount)];
  const [head, tail] = cutBlock(
    nextBlock,
    (extraBlocks) => fitsThisMessage([...wholeBlocks, ...extraBlocks]),
    fitsOwnMessage,
  );
  return [[...wholeBlocks, ...head], tail.concat(blocks.slice(fittingBlockCount + 1))];
}

/** Speeds up `fits` for huge blocks by testing short prefixes first. If a prefix does not fit, the whole cannot. */
const withEarlyRejection =
  (fits: Fits): Fits =>
  (blocks) => {
    for (let size = 4096; ; size *= 4) {
      const leadingBlocks = truncateBlocks(blocks, size);
      if (!leadingBlocks) return fits(blocks);
      if (!fits(leadingBlocks)) return false;
    }
  };

/** Returns the leading blocks that fit in one message. The last of them may be cut short. */
export const blocksThatFit = (blocks: Block[], fits: Fits) => cutBlocks(blocks, fits, () => false)[0];

/** Splits blocks into messages. It is lazy, so only the messages that the caller takes are computed. */
export function* split(blocks: Block[], fits: Fits) {
  for (let remainingBlocks = blocks; remainingBlocks.length; ) {
    const [head, tail] = cutBlocks(remainingBlocks, withEarlyRejection(fits), withEarlyRejection(fits));
    if (!head.length) throw new RangeError('a message has no room for a single character');
    yield head;
    remainingBlocks = tail;
  }
}
