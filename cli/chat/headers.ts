// The gateway starts each message with a header that names its session. The terminal prints it only when it changes.
import { type Block, textOf } from '../../shared/markdown/tree.ts';

/** A header is a line of its own that begins with the workspace in bold. */
function headerOf([first, next]: Block[]) {
  const header = next && first?.type === 'paragraph' && first.spans[0]?.bold ? textOf(first.spans) : '';
  return /^[\w-]+(?: · .*)?$/.test(header) ? header : undefined;
}

export function createHeaders() {
  let shown: string | undefined;
  const withoutRepeatedHeader = (blocks: Block[]) => (shown && headerOf(blocks) === shown ? blocks.slice(1) : blocks);
  return {
    withoutRepeatedHeader,
    /** Drops a repeated header, and remembers a new one as shown. */
    forPrinting(blocks: Block[]) {
      const rest = withoutRepeatedHeader(blocks);
      shown = headerOf(blocks) ?? shown;
      return rest;
    },
  };
}
