// Turns a person's formatted text back into the Markdown that they typed. Telegram's apps replace typed Markdown with
// formatting even where none was meant: `__init__.py` arrives as an italic "init" followed by ".py".
import type { MessageEntity } from 'grammy/types';
import { code, fence } from '../../shared/markdown/write.ts';

/** The Markdown delimiter that a user types in Telegram for each style, such as `**` for bold. */
export const MARKDOWN_DELIMITERS: Partial<Record<string, string>> = {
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

/**
 * Orders entities that cover the same text. A lower number wraps a higher one: quotations are 0, styles 1, and the rest
 * 2.
 */
function nestingOrder(entity: MessageEntity) {
  if (isQuote(entity)) return 0;
  return MARKDOWN_DELIMITERS[entity.type] ? 1 : 2;
}

const outermostFirst = (a: MessageEntity, b: MessageEntity) =>
  a.offset - b.offset || b.length - a.length || nestingOrder(a) - nestingOrder(b);

/**
 * Drops the styles whose Markdown marks would break a command. For example, a bold "/new" would get asterisks around it
 * and no longer be a command. The same goes for a workspace's name and a command's argument.
 */
function dropStylesThatBreakCommands(text: string, entities: MessageEntity[]) {
  const routingPrefix = ROUTING_PREFIX.exec(text)?.[0] ?? '';
  const argument = /(^|\s)\//.test(routingPrefix) ? text.slice(routingPrefix.length).trim() : undefined;
  return entities.filter((entity) => {
    const styledText = text.slice(entity.offset, endOf(entity)).trim();
    if (isCode(entity) ? styledText.includes('\n') : !MARKDOWN_DELIMITERS[entity.type]) return true;
    if (entity.offset < routingPrefix.length) return false;
    // Keep italics in a command's argument. They usually come from a name such as __pycache__, whose underscores must
    // be restored.
    if (argument === undefined || entity.type === 'italic') return true;
    // Drop a style that covers the whole argument (a bold path) or text with no letters (a bold number). Its asterisks
    // would change the argument's value.
    return styledText !== argument && /\p{L}/u.test(styledText);
  });
}

/** Converts text and its entities to Markdown, and removes mentions of `botUsername`, which must be in lower case. */
export function readEntities(text: string, entities: MessageEntity[] = [], botUsername?: string) {
  const unreadEntities = dropStylesThatBreakCommands(text, entities).sort(outermostFirst).reverse();
  let isBotMentioned = false;
  let position = 0;

  function takeTextUpTo(end: number) {
    const textSlice = text.slice(position, end);
    position = Math.max(position, end);
    return textSlice;
  }

  /** Adds line breaks where needed, so that a code block or a quotation has its own lines. */
  function onOwnLines(entity: MessageEntity, markdown: string) {
    const breakBefore = entity.offset > 0 && text[entity.offset - 1] !== '\n' ? '\n' : '';
    const breakAfter = position < text.length && text[position] !== '\n' ? '\n' : '';
    return breakBefore + markdown + breakAfter;
  }

  function readEntity(entity: MessageEntity) {
    const entityText = text.slice(entity.offset, endOf(entity));
    if (entity.type === 'mention' && entityText.toLowerCase() === `@${botUsername}`) {
      isBotMentioned = true;
      const separatorAfterMention = (entity.offset ? /^ ?/ : /^[,:]?\s*/).exec(text.slice(endOf(entity)))?.[0] ?? '';
      takeTextUpTo(endOf(entity) + separatorAfterMention.length);
      return '';
    }
    const innerMarkdown = readMarkdownUpTo(endOf(entity));
    if (!innerMarkdown) return '';
    if (entity.type === 'pre') return onOwnLines(entity, fence(innerMarkdown, entity.language));
    if (entity.type === 'code')
      return innerMarkdown.includes('\n') ? onOwnLines(entity, fence(innerMarkdown)) : `${code(innerMarkdown)}`;
    if (isQuote(entity)) return onOwnLines(entity, innerMarkdown.replace(/^/gm, '> '));
    if (entity.type === 'text_link' && entityText !== entity.url) return `${innerMarkdown} (${entity.url})`;
    const delimiter = MARKDOWN_DELIMITERS[entity.type] ?? '';
    return delimiter + innerMarkdown + delimiter;
  }

  function readMarkdownUpTo(end: number) {
    let markdown = '';
    for (let entity = unreadEntities.at(-1); entity && entity.offset < end; entity = unreadEntities.at(-1)) {
      unreadEntities.pop();
      markdown += takeTextUpTo(entity.offset) + readEntity(entity);
    }
    return markdown + takeTextUpTo(end);
  }

  const markdown = readMarkdownUpTo(text.length);
  return { text: isBotMentioned ? markdown.trimEnd() : markdown, mentioned: isBotMentioned };
}
