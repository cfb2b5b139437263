// Turns a person's formatted text back into the Markdown that they typed. The apps turn typed marks into entities and
// drop the marks, even those that were never meant as formatting: `__init__.py` arrives as an italic "init".
import type { MessageEntity } from 'grammy/types';
import { code, fence } from '../../shared/markdown/write.ts';

/** The marks that a user types in Telegram's apps for each style. */
export const MARKS: Partial<Record<string, string>> = {
  bold: '**',
  italic: '__',
  strikethrough: '~~',
  spoiler: '||',
};
/** The start of a message that routes it: a command, a workspace and a mention of the bot, in any order. */
const ROUTING_PREFIX = /^(?:\s*(?:\/\w+(?:@\w+)?|@\S+)(?=\s|$))*/;

const endOf = ({ offset, length }: MessageEntity) => offset + length;
const isQuote = ({ type }: MessageEntity) => type === 'blockquote' || type === 'expandable_blockquote';
const isCode = ({ type }: MessageEntity) => type === 'code' || type === 'pre';

/** For entities that cover the same text: a quotation is outermost, then a style, then anything else. */
function nestingOrder(entity: MessageEntity) {
  if (isQuote(entity)) return 0;
  return MARKS[entity.type] ? 1 : 2;
}

const outermostFirst = (a: MessageEntity, b: MessageEntity) =>
  a.offset - b.offset || b.length - a.length || nestingOrder(a) - nestingOrder(b);

/** Leaves out formatting whose marks would hide a command or a workspace, or become part of a command's value. */
function withoutBreakingStyles(text: string, entities: MessageEntity[]) {
  const prefix = ROUTING_PREFIX.exec(text)?.[0] ?? '';
  const argument = /(^|\s)\//.test(prefix) ? text.slice(prefix.length).trim() : undefined;
  return entities.filter((entity) => {
    const words = text.slice(entity.offset, endOf(entity)).trim();
    if (isCode(entity) ? words.includes('\n') : !MARKS[entity.type]) return true;
    if (entity.offset < prefix.length) return false;
    // Italics in an argument usually come from a name such as __pycache__, so their marks are restored.
    if (argument === undefined || entity.type === 'italic') return true;
    // Drop a style that covers the whole argument, such as a path, or text with no letters, such as a number.
    return words !== argument && /\p{L}/u.test(words);
  });
}

/** `bot` is the bot's user name in lower case. Mentions of it are removed. */
export function readEntities(text: string, entities: MessageEntity[] = [], bot?: string) {
  const remaining = withoutBreakingStyles(text, entities).sort(outermostFirst).reverse();
  let mentioned = false;
  let at = 0;

  function take(end: number) {
    const taken = text.slice(at, end);
    at = Math.max(at, end);
    return taken;
  }

  /** Adds line breaks where needed, so that a code block or a quotation has its own lines. */
  function asBlock(entity: MessageEntity, markdown: string) {
    const before = entity.offset > 0 && text[entity.offset - 1] !== '\n' ? '\n' : '';
    const after = at < text.length && text[at] !== '\n' ? '\n' : '';
    return before + markdown + after;
  }

  function read(entity: MessageEntity) {
    const label = text.slice(entity.offset, endOf(entity));
    if (entity.type === 'mention' && label.toLowerCase() === `@${bot}`) {
      mentioned = true;
      const gap = (entity.offset ? /^ ?/ : /^[,:]?\s*/).exec(text.slice(endOf(entity)))?.[0] ?? '';
      take(endOf(entity) + gap.length);
      return '';
    }
    const inner = readUpTo(endOf(entity));
    if (!inner) return '';
    if (entity.type === 'pre') return asBlock(entity, fence(inner, entity.language));
    if (entity.type === 'code') return inner.includes('\n') ? asBlock(entity, fence(inner)) : `${code(inner)}`;
    if (isQuote(entity)) return asBlock(entity, inner.replace(/^/gm, '> '));
    if (entity.type === 'text_link' && label !== entity.url) return `${inner} (${entity.url})`;
    const mark = MARKS[entity.type] ?? '';
    return mark + inner + mark;
  }

  function readUpTo(end: number) {
    let markdown = '';
    for (let entity = remaining.at(-1); entity && entity.offset < end; entity = remaining.at(-1)) {
      remaining.pop();
      markdown += take(entity.offset) + read(entity);
    }
    return markdown + take(end);
  }

  const markdown = readUpTo(text.length);
  return { text: mentioned ? markdown.trimEnd() : markdown, mentioned };
}
