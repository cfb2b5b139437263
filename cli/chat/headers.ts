// The gateway heads each message with its session. A terminal keeps the last one in sight, so it shows only a change.
import { type Block, textOf } from '../../shared/markdown/tree.ts';

/** A header is a line of its own that begins with the workspace in bold. */
function headerOf([first, next]: Block[]) {
  const header = next && first?.type === 'paragraph' && first.spans[0]?.bold ? textOf(first.spans) : '';
  return /^[\w-]+(?: · .*)?$/.test(header) ? header : undefined;
}

export function createHeaders() {
  let shown: string | undefined;
  const unlessShown = (blocks: Block[]) => (shown && headerOf(blocks) === shown ? blocks.slice(1) : blocks);
  return {
    unlessShown,
    once(blocks: Block[]) {
      const rest = unlessShown(blocks);
      shown = headerOf(blocks) ?? shown;
      return rest;
    },
  };
}
