// The gateway starts each message with a header that names its session. The terminal prints it only when it changes.
import { type Block, textOf } from '../../shared/markdown/tree.ts';

/** A header is a line of its own that begins with the workspace in bold. */
function headerOf([firstBlock, secondBlock]: Block[]) {
  const header =
    secondBlock && firstBlock?.type === 'paragraph' && firstBlock.spans[0]?.bold ? textOf(firstBlock.spans) : '';
  return /^[\w-]+(?: · .*)?$/.test(header) ? header : undefined;
}

export function createHeaders() {
  let lastPrintedHeader: string | undefined;
  const withoutRepeatedHeader = (blocks: Block[]) =>
    lastPrintedHeader && headerOf(blocks) === lastPrintedHeader ? blocks.slice(1) : blocks;
  return {
    withoutRepeatedHeader,
    /** Drops a repeated header, and remembers a new one as shown. */
    forPrinting(blocks: Block[]) {
      const blocksToPrint = withoutRepeatedHeader(blocks);
      lastPrintedHeader = headerOf(blocks) ?? lastPrintedHeader;
      return blocksToPrint;
    },
  };
}
