// Shows Caraka's commands as they are typed in an app that keeps the slash for itself, such as `!stop` for `/stop`.
import { lineWithCommandPrefix } from '../markdown/commands.ts';
import { dialect } from '../markdown/dialect.ts';
import type { Order } from '../wire/messages.ts';

/** The blocks that hold somebody else's words. */
const FOREIGN_BLOCKS = ['fence', 'code_block', 'blockquote_open'];

/** Gives the named commands another prefix, except in code blocks and quotations. */
export function withCommandPrefix(markdown: string, prefix: string, names: string[]) {
  const foreignLineRanges = dialect
    .parse(markdown, {})
    .flatMap(({ type, map }) => (map && FOREIGN_BLOCKS.includes(type) ? [map] : []));
  const isForeign = (index: number) => foreignLineRanges.some(([start, end]) => index >= start && index < end);
  return markdown
    .split(/\r\n?|\n/)
    .map((line, index) => (isForeign(index) ? line : lineWithCommandPrefix(line, prefix, names)))
    .join('\n');
}

/** Without a prefix, nothing is changed. With one, a text that may name a command waits for `setNames`. */
export function createCommandPrefixer(prefix?: string) {
  let setNames = (_names: string[]) => {};
  const namesPromise = new Promise<string[]>((resolve) => {
    setNames = resolve;
  });
  const inText = async (text: string) =>
    prefix && text.includes('/') ? withCommandPrefix(text, prefix, await namesPromise) : text;
  const hasOwnWords = (order: Order): order is Extract<Order, { type: 'send' | 'edit' }> =>
    (order.type === 'send' || order.type === 'edit') && !order.verbatim;
  return {
    setNames,
    inText,
    inOrder: async (order: Order) => (hasOwnWords(order) ? { ...order, text: await inText(order.text) } : order),
  };
}
