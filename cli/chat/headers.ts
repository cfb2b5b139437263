// The gateway starts each message with a header that names its session. The terminal prints it only when it changes.
import { type Block, textOf } from '../../shared/markdown/tree.ts';

/**
 * Returns a message's session header, if it has one: a first paragraph that starts with the workspace's slug in bold.
 */
function headerOf([firstBlock, secondBlock]: Block[]) {
  const boldFirstLine =
    secondBlock && firstBlock?.type === 'paragraph' && firstBlock.spans[0]?.bold ? textOf(firstBlock.spans) : '';
  return /^[\w-]+(?: · .*)?$/.test(boldFirstLine) ? boldFirstLine : undefined;
}

export function createHeaderTracker() {
  let lastPrintedHeader: string | undefined;
  const withoutRepeatedHeader = (blocks: Block[]) =>
    lastPrintedHeader && headerOf(blocks) === lastPrintedHeader ? blocks.slice(1) : blocks;
  return {
    withoutRepeatedHeader,
    /**
     * Returns a message's blocks, without the session header if it repeats the last one printed. Call this only for a
     * message that will be printed, because its header is remembered as the last one.
     */
    forPrinting(blocks: Block[]) {
      const blocksToPrint = withoutRepeatedHeader(blocks);
      lastPrintedHeader = headerOf(blocks) ?? lastPrintedHeader;
      return blocksToPrint;
    },
  };
}
