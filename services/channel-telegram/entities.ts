// Renders Markdown blocks as a plain message, which every Telegram app can show: one text, and entities that style it.
import type { MessageEntity } from 'grammy/types';
import { alignedTable, labelledRows } from '../../shared/markdown/table.ts';
import { type Block, type BlockOf, type Span, textOf } from '../../shared/markdown/tree.ts';

/** How many fixed-width cells a code block shows on a narrow phone. */
const PHONE_CODE_COLUMNS = 32;
const ENTITY_TYPE_BY_STYLE = { bold: 'bold', italic: 'italic', strike: 'strikethrough' } as const;

/** Finds the words that Telegram would turn into links by itself, such as README.md, @name and /command. */
function* autoLinkedRanges(text: string) {
  for (const { 0: word, index: wordStart } of text.matchAll(/https?:\/\/\S+|[@/]?[\p{L}\d_][\p{L}\d_@./-]*/giu)) {
    if (/^https?:/i.test(word) || !/^[@/]|\.\p{L}{2}/u.test(word)) continue;
    yield { from: wordStart, to: wordStart + word.replace(/\.$/, '').length };
  }
}

/** Marks as code each word that Telegram would turn into a link. A word can run across spans, as in **README**.md. */
function withoutAutoLinks(spans: Span[]) {
  const textOutsideCodeAndLinks = spans
    .map(({ text, code, link }) => (code || link ? ' '.repeat(text.length) : text))
    .join('');
  const linkLikeRanges = autoLinkedRanges(textOutsideCodeAndLinks);
  const fullText = textOf(spans);
  const resultSpans: Span[] = [];
  let linkRange = linkLikeRanges.next().value;
  let position = 0;
  let spanEnd = 0;
  for (const span of spans) {
    spanEnd += span.text.length;
    for (; linkRange && linkRange.from < spanEnd; linkRange = linkLikeRanges.next().value) {
      resultSpans.push(
        { ...span, text: fullText.slice(position, linkRange.from) },
        { text: fullText.slice(linkRange.from, linkRange.to), code: true },
      );
      position = linkRange.to;
    }
    resultSpans.push({ ...span, text: fullText.slice(position, spanEnd) });
    position = Math.max(position, spanEnd);
  }
  return resultSpans;
}

/** The entity types that style a span. Code gets no other style, because Telegram does not allow that. */
function entityTypesOf(span: Span) {
  if (span.code) return ['code' as const];
  const styles = (['bold', 'italic', 'strike'] as const)
    .filter((style) => span[style])
    .map((style) => ENTITY_TYPE_BY_STYLE[style]);
  // Telegram turns a URL into an entity by itself. Add that entity here too, so that it counts towards the limit on
  // entities per message.
  return span.link ? [...styles, 'url' as const] : styles;
}

/** Renders blocks as a text and its entities. A code span in `commands`, such as `/status`, is made tappable. */
export function plainMessage(blocks: Block[], commands?: Set<string>) {
  const entities: MessageEntity[] = [];
  let text = '';
  let isInQuote = false;

  function addEntityStartingAt(offset: number, entity: Pick<MessageEntity, 'type'> & { language?: string }) {
    if (text.length > offset) entities.push({ ...entity, offset, length: text.length - offset } as MessageEntity);
  }

  function writeSpans(spans: Span[], indent: string) {
    for (const span of withoutAutoLinks(spans)) {
      const offset = text.length;
      text += span.text.replaceAll('\n', `\n${indent}`);
      const isCommand = span.code && commands?.has(span.text);
      for (const type of isCommand ? (['bot_command'] as const) : entityTypesOf(span))
        addEntityStartingAt(offset, { type });
    }
  }

  /** Telegram does not allow nested quotations, so only the outermost is marked. */
  function writeQuote({ blocks: quotedBlocks, folded }: BlockOf<'quote'>, indent: string) {
    const [offset, isNested] = [text.length, isInQuote];
    isInQuote = true;
    writeBlocks(quotedBlocks, indent);
    isInQuote = isNested;
    if (!isNested) addEntityStartingAt(offset, { type: folded ? 'expandable_blockquote' : 'blockquote' });
  }

  function writeBlock(block: Block, indent: string) {
    const offset = text.length;
    switch (block.type) {
      case 'paragraph':
        return writeSpans(block.spans, indent);
      case 'heading':
        return writeSpans(
          block.spans.map((span) => ({ ...span, bold: true })),
          indent,
        );
      case 'code':
        text += block.text;
        return addEntityStartingAt(offset, { type: 'pre', language: block.language || undefined });
      case 'quote':
        return writeQuote(block, indent);
      case 'list':
        for (const [index, { number, blocks: itemBlocks }] of block.items.entries()) {
          const listMarker = number === undefined ? '• ' : `${number}. `;
          text += index ? `\n${indent}${listMarker}` : listMarker;
          writeBlocks(itemBlocks, indent + ' '.repeat(listMarker.length), '\n');
        }
        return;
      case 'table': {
        const tableAsCode = alignedTable(block, PHONE_CODE_COLUMNS);
        return writeBlocks(tableAsCode ? [tableAsCode] : labelledRows(block), indent);
      }
      case 'rule':
        text += '———';
    }
  }

  function writeBlocks(siblingBlocks: Block[], indent: string, gap = '\n\n') {
    for (const [index, block] of siblingBlocks.entries()) {
      // Never indent a code block: the user who copies it would get the extra spaces too.
      if (index) text += block.type === 'code' ? gap : gap + indent;
      writeBlock(block, indent);
    }
  }

  writeBlocks(blocks, '');
  // Telegram refuses a message with nothing in it.
  return text.trim() ? { text, entities } : { text: '…', entities: [] };
}
