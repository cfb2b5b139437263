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
/** Matches the words at the start of a message that say where it goes: /command, @workspace and @bot, in any order. */
const ROUTING_PREFIX = /^(?:\s*(?:\/\w+(?:@\w+)?|@\S+)(?=\s|$))*/;

const endOf = ({ offset, length }: MessageEntity) => offset + length;
const isQuote = ({ type }: MessageEntity) => type === 'blockquote' || type === 'expandable_blockquote';
const isCode = ({ type }: MessageEntity) => type === 'code' || type === 'pre';

/** Ranks entities that cover the same text, from the outside in: a quotation, then a style, then anything else. */
function nestingOrder(entity: MessageEntity) {
  if (isQuote(entity)) return 0;
  return MARKS[entity.type] ? 1 : 2;
}

const outermostFirst = (a: MessageEntity, b: MessageEntity) =>
  a.offset - b.offset || b.length - a.length || nestingOrder(a) - nestingOrder(b);

/**
 * Drops the styles whose Markdown marks would break a command. For example, a bold "/new" would get asterisks around it
 * and no longer be a command. The same goes for a workspace's name and a command's argument.
 */
function withoutBreakingStyles(text: string, entities: MessageEntity[]) {
  const prefix = ROUTING_PREFIX.exec(text)?.[0] ?? '';
  const argument = /(^|\s)\//.test(prefix) ? text.slice(prefix.length).trim() : undefined;
  return entities.filter((entity) => {
    const styledText = text.slice(entity.offset, endOf(entity)).trim();
    if (isCode(entity) ? styledText.includes('\n') : !MARKS[entity.type]) return true;
    if (entity.offset < prefix.length) return false;
    // Italics in an argument usually come from a name such as __pycache__, so their marks are restored.
    if (argument === undefined || entity.type === 'italic') return true;
    // Drop a style that covers the whole argument, such as a path, or text with no letters, such as a number.
    return styledText !== argument && /\p{L}/u.test(styledText);
  });
}

/** Converts text and its entities to Markdown, and removes mentions of `botUsername`, which must be in lower case. */
export function readEntities(text: string, entities: MessageEntity[] = [], botUsername?: string) {
  const unreadEntities = withoutBreakingStyles(text, entities).sort(outermostFirst).reverse();
  let isBotMentioned = false;
  let position = 0;

  function takeTextUpTo(end: number) {
    const piece = text.slice(position, end);
    position = Math.max(position, end);
    return piece;
  }

  /** Adds line breaks where needed, so that a code block or a quotation has its own lines. */
  function asBlock(entity: MessageEntity, markdown: string) {
    const breakBefore = entity.offset > 0 && text[entity.offset - 1] !== '\n' ? '\n' : '';
    const breakAfter = position < text.length && text[position] !== '\n' ? '\n' : '';
    return breakBefore + markdown + breakAfter;
  }

  function readEntity(entity: MessageEntity) {
    const label = text.slice(entity.offset, endOf(entity));
    if (entity.type === 'mention' && label.toLowerCase() === `@${botUsername}`) {
      isBotMentioned = true;
      const separator = (entity.offset ? /^ ?/ : /^[,:]?\s*/).exec(text.slice(endOf(entity)))?.[0] ?? '';
      takeTextUpTo(endOf(entity) + separator.length);
      return '';
    }
    const innerMarkdown = readUpTo(endOf(entity));
    if (!innerMarkdown) return '';
    if (entity.type === 'pre') return asBlock(entity, fence(innerMarkdown, entity.language));
    if (entity.type === 'code')
      return innerMarkdown.includes('\n') ? asBlock(entity, fence(innerMarkdown)) : `${code(innerMarkdown)}`;
    if (isQuote(entity)) return asBlock(entity, innerMarkdown.replace(/^/gm, '> '));
    if (entity.type === 'text_link' && label !== entity.url) return `${innerMarkdown} (${entity.url})`;
    const mark = MARKS[entity.type] ?? '';
    return mark + innerMarkdown + mark;
  }

  function readUpTo(end: number) {
    let markdown = '';
    for (let entity = unreadEntities.at(-1); entity && entity.offset < end; entity = unreadEntities.at(-1)) {
      unreadEntities.pop();
      markdown += takeTextUpTo(entity.offset) + readEntity(entity);
    }
    return markdown + takeTextUpTo(end);
  }

  const markdown = readUpTo(text.length);
  return { text: isBotMentioned ? markdown.trimEnd() : markdown, mentioned: isBotMentioned };
}
