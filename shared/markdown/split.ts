// Cuts the block tree into messages. Each is a whole tree, so its code blocks and styles are balanced.
import { sample } from './sample.ts';
import { labelledRows } from './table.ts';
import { type Block, type BlockOf, type Span, textOf } from './tree.ts';

/** Whether these blocks can be one message, by the platform's own measure. */
export type Fits = (blocks: Block[]) => boolean;
type Cut = [head: Block[], tail: Block[]];

/** Binary search for the largest count that passes. It tries small counts first, so a huge `maxCount` is cheap. */
function largestPassingCount(maxCount: number, passes: (count: number) => boolean) {
  let [highestPassing, lowestFailing] = [0, maxCount + 1];
  while (lowestFailing - highestPassing > 1) {
    const count =
      lowestFailing > maxCount ? Math.min(maxCount, highestPassing * 4 + 1) : (highestPassing + lowestFailing) >> 1;
    if (passes(count)) highestPassing = count;
    else lowestFailing = count;
  }
  return highestPassing;
}

/** The best place to cut at or before `limit`: after a line, else after a word, else between characters. */
export function breakBefore(text: string, limit: number) {
  if (limit >= text.length) return text.length;
  const head = text.slice(0, limit);
  for (const separator of ['\n', ' ']) {
    const cutIndex = head.lastIndexOf(separator) + 1;
    if (cutIndex > limit * 0.8) return cutIndex;
  }
  const character = new Intl.Segmenter().segment(text.slice(0, limit + 2)).containing(limit);
  return character?.index || head.replace(/[\ud800-\udbff]$/, '').length;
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

function cutText(text: string, slice: (from: number, to: number) => Block, fitsThisMessage: Fits): Cut {
  const fitsUpTo = (count: number) => fitsThisMessage([slice(0, count)]);
  let cutIndex = text.length;
  // Check that the shorter text still fits. It can render longer, as when half a URL becomes text and needs escaping.
  do cutIndex = breakBefore(text, largestPassingCount(cutIndex - 1, fitsUpTo));
  while (cutIndex && !fitsUpTo(cutIndex));
  return [cutIndex ? [slice(0, cutIndex)] : [], [slice(cutIndex, text.length)]];
}

function cutList({ items }: BlockOf<'list'>, fitsThisMessage: Fits, fitsOwnMessage: Fits): Cut {
  const toListBlocks = (listItems: typeof items): Block[] =>
    listItems.length ? [{ type: 'list', items: listItems }] : [];
  const count = largestPassingCount(items.length - 1, (length) =>
    fitsThisMessage(toListBlocks(items.slice(0, length))),
  );
  const [wholeParts, nextItem] = [items.slice(0, count), items[count]];
  if (nextItem && !fitsOwnMessage(toListBlocks([nextItem]))) {
    const [head, tail] = cutBlocks(
      nextItem.blocks,
      (blocks) => fitsThisMessage(toListBlocks([...wholeParts, { ...nextItem, blocks }])),
      (blocks) => fitsOwnMessage(toListBlocks([{ ...nextItem, blocks }])),
    );
    // The rest of a cut list item continues in the next message, without a bullet or number.
    if (head.length)
      return [
        toListBlocks([...wholeParts, { ...nextItem, blocks: head }]),
        [...tail, ...toListBlocks(items.slice(count + 1))],
      ];
  }
  return [toListBlocks(wholeParts), toListBlocks(items.slice(count))];
}

function cutTable(table: BlockOf<'table'>, fitsThisMessage: Fits, fitsOwnMessage: Fits): Cut {
  const tableWithRows = (from: number, to?: number): Block[] => [{ ...table, rows: table.rows.slice(from, to) }];
  const count = largestPassingCount(table.rows.length - 1, (length) => fitsThisMessage(tableWithRows(0, length)));
  if (count) return [tableWithRows(0, count), tableWithRows(count)];
  return fitsOwnMessage(tableWithRows(0, 1))
    ? [[], [table]]
    : cutBlocks(labelledRows(table), fitsThisMessage, fitsOwnMessage);
}

function cutBlock(block: Block, fitsThisMessage: Fits, fitsOwnMessage: Fits): Cut {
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
function cutBlocks(blocks: Block[], fitsThisMessage: Fits, fitsOwnMessage: Fits): Cut {
  const count = largestPassingCount(blocks.length, (length) => fitsThisMessage(blocks.slice(0, length)));
  const [wholeParts, nextBlock] = [blocks.slice(0, count), blocks[count]];
  if (!nextBlock || fitsOwnMessage([nextBlock])) return [wholeParts, blocks.slice(count)];
  const [head, tail] = cutBlock(
    nextBlock,
    (extraBlocks) => fitsThisMessage([...wholeParts, ...extraBlocks]),
    fitsOwnMessage,
  );
  return [[...wholeParts, ...head], tail.concat(blocks.slice(count + 1))];
}

/** Speeds up `fits` for huge blocks by testing short prefixes first. If a prefix does not fit, the whole cannot. */
const withPrefixShortcut =
  (fits: Fits): Fits =>
  (blocks) => {
    for (let size = 4096; ; size *= 4) {
      const prefix = sample(blocks, size);
      if (!prefix) return fits(blocks);
      if (!fits(prefix)) return false;
    }
  };

/** The beginning of the blocks, as much as fits in one message. The last block may be cut short. */
export const opening = (blocks: Block[], fits: Fits) => cutBlocks(blocks, fits, () => false)[0];

/** Splits blocks into messages. It is lazy, so only the messages that the caller takes are computed. */
export function* split(blocks: Block[], fits: Fits) {
  for (let remainingBlocks = blocks; remainingBlocks.length; ) {
    const [head, tail] = cutBlocks(remainingBlocks, withPrefixShortcut(fits), withPrefixShortcut(fits));
    if (!head.length) throw new RangeError('a message has no room for a single character');
    yield head;
    remainingBlocks = tail;
  }
}
