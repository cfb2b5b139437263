// Cuts the block tree into messages. Each is a whole tree, so its code blocks and styles are balanced.
import { sample } from './sample.ts';
import { labelledRows } from './table.ts';
import { type Block, type BlockOf, type Span, textOf } from './tree.ts';

/** Whether these blocks can be one message, by the platform's own measure. */
export type Fits = (blocks: Block[]) => boolean;
type Cut = [head: Block[], tail: Block[]];

/** The largest count up to `most` that passes. The search starts small, so a huge `most` costs nothing extra. */
function largest(most: number, passes: (count: number) => boolean) {
  let [good, bad] = [0, most + 1];
  while (bad - good > 1) {
    const count = bad > most ? Math.min(most, good * 4 + 1) : (good + bad) >> 1;
    if (passes(count)) good = count;
    else bad = count;
  }
  return good;
}

/** The best place to cut at or before `limit`: after a line, else after a word, else between characters. */
export function breakBefore(text: string, limit: number) {
  if (limit >= text.length) return text.length;
  const head = text.slice(0, limit);
  for (const gap of ['\n', ' ']) {
    const at = head.lastIndexOf(gap) + 1;
    if (at > limit * 0.8) return at;
  }
  const character = new Intl.Segmenter().segment(text.slice(0, limit + 2)).containing(limit);
  return character?.index || head.replace(/[\ud800-\udbff]$/, '').length;
}

function sliceSpans(spans: Span[], from: number, to: number) {
  const sliced: Span[] = [];
  let at = 0;
  for (const span of spans) {
    if (at >= to) break;
    const text = span.text.slice(Math.max(0, from - at), to - at);
    // A cut address would lead somewhere else, so it is no longer a link.
    if (text) sliced.push(text.length === span.text.length ? span : { ...span, text, link: undefined });
    at += span.text.length;
  }
  return sliced;
}

function cutText(text: string, slice: (from: number, to: number) => Block, here: Fits): Cut {
  const fitsUpTo = (count: number) => here([slice(0, count)]);
  let at = text.length;
  // Check the cut again, since less text can take more space, as when a cut address needs escaping.
  do at = breakBefore(text, largest(at - 1, fitsUpTo));
  while (at && !fitsUpTo(at));
  return [at ? [slice(0, at)] : [], [slice(at, text.length)]];
}

function cutList({ items }: BlockOf<'list'>, here: Fits, alone: Fits): Cut {
  const list = (some: typeof items): Block[] => (some.length ? [{ type: 'list', items: some }] : []);
  const count = largest(items.length - 1, (n) => here(list(items.slice(0, n))));
  const [whole, next] = [items.slice(0, count), items[count]];
  if (next && !alone(list([next]))) {
    const [head, tail] = cut(
      next.blocks,
      (blocks) => here(list([...whole, { ...next, blocks }])),
      (blocks) => alone(list([{ ...next, blocks }])),
    );
    // The rest of the item goes on without its marker.
    if (head.length) return [list([...whole, { ...next, blocks: head }]), [...tail, ...list(items.slice(count + 1))]];
  }
  return [list(whole), list(items.slice(count))];
}

function cutTable(table: BlockOf<'table'>, here: Fits, alone: Fits): Cut {
  const rows = (from: number, to?: number): Block[] => [{ ...table, rows: table.rows.slice(from, to) }];
  const count = largest(table.rows.length - 1, (n) => here(rows(0, n)));
  if (count) return [rows(0, count), rows(count)];
  return alone(rows(0, 1)) ? [[], [table]] : cut(labelledRows(table), here, alone);
}

function cutBlock(block: Block, here: Fits, alone: Fits): Cut {
  switch (block.type) {
    case 'paragraph':
    case 'heading':
      return cutText(textOf(block.spans), (from, to) => ({ ...block, spans: sliceSpans(block.spans, from, to) }), here);
    case 'code':
      return cutText(block.text, (from, to) => ({ ...block, text: block.text.slice(from, to) }), here);
    case 'quote': {
      const quote = (blocks: Block[]): Block[] => (blocks.length ? [{ type: 'quote', blocks }] : []);
      const [head, tail] = cut(
        block.blocks,
        (blocks) => here(quote(blocks)),
        (blocks) => alone(quote(blocks)),
      );
      return [quote(head), quote(tail)];
    }
    case 'list':
      return cutList(block, here, alone);
    case 'table':
      return cutTable(block, here, alone);
    case 'rule':
      return [[], [block]];
  }
}

/**
 * Takes as many blocks as fit `here`, in this message. A block that fits `alone` in a message is not cut, but moves to
 * the next.
 */
function cut(blocks: Block[], here: Fits, alone: Fits): Cut {
  const count = largest(blocks.length, (n) => here(blocks.slice(0, n)));
  const [whole, next] = [blocks.slice(0, count), blocks[count]];
  if (!next || alone([next])) return [whole, blocks.slice(count)];
  const [head, tail] = cutBlock(next, (some) => here([...whole, ...some]), alone);
  return [[...whole, ...head], tail.concat(blocks.slice(count + 1))];
}

/** Measures growing prefixes first, so that a huge block is not measured whole for each message cut from it. */
const prefixesFirst =
  (fits: Fits): Fits =>
  (blocks) => {
    for (let size = 4096; ; size *= 4) {
      const start = sample(blocks, size);
      if (!start) return fits(blocks);
      if (!fits(start)) return false;
    }
  };

/** As much of the start as fits in one message, even if that cuts a block. */
export const opening = (blocks: Block[], fits: Fits) => cut(blocks, fits, () => false)[0];

/** Splits blocks into messages. It is lazy, so only the messages that the caller takes are computed. */
export function* split(blocks: Block[], fits: Fits) {
  for (let rest = blocks; rest.length; ) {
    const [head, tail] = cut(rest, prefixesFirst(fits), prefixesFirst(fits));
    if (!head.length) throw new RangeError('a message has no room for a single character');
    yield head;
    rest = tail;
  }
}
