// Renders Markdown blocks as a plain message, which every Telegram app can show: one text, and entities that style it.
import type { MessageEntity } from 'grammy/types';
import { alignedTable, labelledRows } from '../../shared/markdown/table.ts';
import { type Block, type Span, textOf } from '../../shared/markdown/tree.ts';

/** How many fixed-width cells a code block shows on a narrow phone. */
const COLUMNS = 32;
const STYLES = { bold: 'bold', italic: 'italic', strike: 'strikethrough' } as const;

/** Telegram links README.md, @names and /commands by itself, unless they are code. */
function* autoLinkedRanges(text: string) {
  for (const { 0: word, index: from } of text.matchAll(/https?:\/\/\S+|[@/]?[\p{L}\d_][\p{L}\d_@./-]*/giu)) {
    if (/^https?:/i.test(word) || !/^[@/]|\.\p{L}{2}/u.test(word)) continue;
    yield { from, to: from + word.replace(/\.$/, '').length };
  }
}

/** Marks as code each word that Telegram would turn into a link. A word can run across spans, as in **README**.md. */
function withoutAutoLinks(spans: Span[]) {
  const prose = spans.map(({ text, code, link }) => (code || link ? ' '.repeat(text.length) : text)).join('');
  const words = autoLinkedRanges(prose);
  const whole = textOf(spans);
  const pieces: Span[] = [];
  let word = words.next().value;
  let at = 0;
  let end = 0;
  for (const span of spans) {
    end += span.text.length;
    for (; word && word.from < end; word = words.next().value) {
      pieces.push({ ...span, text: whole.slice(at, word.from) }, { text: whole.slice(word.from, word.to), code: true });
      at = word.to;
    }
    pieces.push({ ...span, text: whole.slice(at, end) });
    at = Math.max(at, end);
  }
  return pieces;
}

/** Telegram does not allow code to have another style. */
function typesOf(span: Span) {
  if (span.code) return ['code' as const];
  const styles = (['bold', 'italic', 'strike'] as const).filter((style) => span[style]).map((style) => STYLES[style]);
  // Telegram would detect a URL anyway. Listing it here makes our count of entities match Telegram's.
  return span.link ? [...styles, 'url' as const] : styles;
}

export function plainMessage(blocks: Block[]) {
  const entities: MessageEntity[] = [];
  let text = '';
  let quoting = false;

  function markSince(offset: number, entity: Pick<MessageEntity, 'type'> & { language?: string }) {
    if (text.length > offset) entities.push({ ...entity, offset, length: text.length - offset } as MessageEntity);
  }

  function writeSpans(spans: Span[], indent: string) {
    for (const span of withoutAutoLinks(spans)) {
      const offset = text.length;
      text += span.text.replaceAll('\n', `\n${indent}`);
      for (const type of typesOf(span)) markSince(offset, { type });
    }
  }

  /** Telegram does not allow nested quotations, so only the outermost is marked. */
  function writeQuote(quoted: Block[], indent: string) {
    const [offset, nested] = [text.length, quoting];
    quoting = true;
    writeAll(quoted, indent);
    quoting = nested;
    if (!nested) markSince(offset, { type: 'blockquote' });
  }

  function write(block: Block, indent: string) {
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
        return markSince(offset, { type: 'pre', language: block.language || undefined });
      case 'quote':
        return writeQuote(block.blocks, indent);
      case 'list':
        for (const [index, { number, blocks: item }] of block.items.entries()) {
          const marker = number === undefined ? '• ' : `${number}. `;
          text += index ? `\n${indent}${marker}` : marker;
          writeAll(item, indent + ' '.repeat(marker.length), '\n');
        }
        return;
      case 'table': {
        const aligned = alignedTable(block, COLUMNS);
        return writeAll(aligned ? [aligned] : labelledRows(block), indent);
      }
      case 'rule':
        text += '———';
    }
  }

  function writeAll(some: Block[], indent: string, gap = '\n\n') {
    for (const [index, block] of some.entries()) {
      // Code is copied from the chat as it stands, so it is never indented.
      if (index) text += block.type === 'code' ? gap : gap + indent;
      write(block, indent);
    }
  }

  writeAll(blocks, '');
  // Telegram refuses a message with nothing in it.
  return text.trim() ? { text, entities } : { text: '…', entities: [] };
}
