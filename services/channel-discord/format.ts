// Renders Markdown blocks in Discord's Markdown, escaped so that no text can become a mention, a link or a style.
import { ButtonStyle, ComponentType, MessageFlags } from '@discordjs/core/http-only';
import type { Content } from '../../shared/channel-kit/channel.ts';
import { render } from '../../shared/markdown/render.ts';
import { truncateBlocks } from '../../shared/markdown/sample.ts';
import type { Block, BlockOf, Span } from '../../shared/markdown/tree.ts';
import { shorten } from '../../shared/markdown/write.ts';
import type { Button } from '../../shared/wire/channel.ts';

const MAX_MESSAGE_CHARS = 2000;
const MAX_LABEL_CHARS = 80;
const BUTTONS_PER_ROW = 5;
/** How many characters of a line of code fit on a phone. */
const PHONE_CODE_COLUMNS = 36;
/**
 * An invisible character that keeps Markdown delimiters apart, as inside code, where a backslash cannot escape a
 * backtick.
 */
const ZERO_WIDTH_SPACE = '\u200b';
const BUTTON_STYLES = { good: ButtonStyle.Success, danger: ButtonStyle.Danger, plain: ButtonStyle.Secondary } as const;

/**
 * Options that stop a message from pinging anyone or showing link embeds. To build an embed, Discord would fetch the
 * URL, including any secret in it.
 */
export const NO_PINGS_OR_EMBEDS = { allowed_mentions: { parse: [] }, flags: MessageFlags.SuppressEmbeds };

/** Escapes styles, spoilers, masked links, mentions, :emoji:, URLs, and the marks that begin a line. */
export const escapeMarkdown = (text: string) =>
  text
    .replace(/[\\*_~|`[<]|@(?=everyone|here)|:(?=\/\/|[\w+-]+:)/g, '\\$&')
    .replace(/^([ \t]*)([#>-])/gm, '$1\\$2')
    .replace(/^([ \t]*\d+)\./gm, '$1\\.');

function inlineCode(text: string) {
  if (!text.includes('`')) return `\`${text}\``;
  const separatedText = text.replace(/`(?=`)/g, `\`${ZERO_WIDTH_SPACE}`);
  // A backtick at either end needs a space between it and the delimiters. Discord does not show that space.
  const [startsWithBacktick, endsWithBacktick] = [/^ *`/.test(separatedText), /` *$/.test(separatedText)];
  return `\`\`${startsWithBacktick ? ' ' : ''}${separatedText}${endsWithBacktick ? ' ' : ''}\`\``;
}

type CommandIds = Pick<Map<string, string>, 'get'>;

/**
 * Placeholder ids of the greatest possible length, for measuring a message that mentions slash commands. The real ids
 * are known only once the commands are registered, and a long text must be split in the same way before and after that.
 */
const LONGEST_COMMAND_IDS: CommandIds = { get: (name) => (/^\/[\w-]{1,32}$/.test(name) ? '0'.repeat(20) : undefined) };

function renderSpan({ text, bold, italic, strike, code, link }: Span, commandIds?: CommandIds) {
  const commandId = code && commandIds?.get(text);
  if (commandId) return `<${text}:${commandId}>`;
  if (code) return text && inlineCode(text);
  if (link) return `<${text.replace(/[<>\s]/g, encodeURIComponent)}>`;
  const emphasisDelimiter = '*'.repeat((bold ? 2 : 0) + (italic ? 1 : 0));
  const strikeDelimiter = strike ? '~~' : '';
  if (!emphasisDelimiter && !strikeDelimiter) return escapeMarkdown(text);
  // Discord applies a style only if its marks touch the text and are on the same line.
  return escapeMarkdown(text).replace(
    /\S(?:.*\S)?/g,
    (words) => strikeDelimiter + emphasisDelimiter + words + emphasisDelimiter + strikeDelimiter,
  );
}

function renderSpans(spanList: Span[], commandIds?: CommandIds) {
  let markdown = '';
  let previousSpan = '';
  for (const renderedSpan of spanList.map((span) => renderSpan(span, commandIds)).filter(Boolean)) {
    markdown +=
      '*~`'.includes(renderedSpan.charAt(0)) && previousSpan.endsWith(renderedSpan.charAt(0))
        ? ZERO_WIDTH_SPACE + renderedSpan
        : renderedSpan;
    previousSpan = renderedSpan;
  }
  return markdown;
}

function renderCodeBlock({ text, language }: BlockOf<'code'>) {
  // The language `ansi` is dropped, because its colour codes could hide text.
  const safeLanguage = /^(?!ansi$)[\w+#.-]{1,20}$/i.test(language) ? language : '';
  const safeText = text.replace(/`{3,}/g, (backticks) => [...backticks].join(ZERO_WIDTH_SPACE));
  return `\`\`\`${safeLanguage}\n${safeText}\n\`\`\``;
}

export const toDiscordMarkdown = (blocks: Block[], commandIds?: CommandIds) =>
  render(blocks, {
    spans: (spans) => renderSpans(spans, commandIds),
    code: renderCodeBlock,
    heading: (block) => `${block.level < 3 ? '##' : '###'} ${renderSpans(block.spans)}`,
    bullet: '-',
    columns: PHONE_CODE_COLUMNS,
  });

/** A message's text. In Caraka's own messages, a command such as `/status` becomes a mention that can be tapped. */
export const messageTextOf = ({ blocks, kind }: Content, commandIds?: CommandIds) =>
  toDiscordMarkdown(blocks, kind === 'notice' || kind === 'card' ? commandIds : undefined);

export const fitsInOneMessage = (content: Content) =>
  !truncateBlocks(content.blocks, 2 * MAX_MESSAGE_CHARS) &&
  messageTextOf(content, LONGEST_COMMAND_IDS).length <= MAX_MESSAGE_CHARS;

export function buttonRowsOf(buttons: Button[] = []) {
  const components = buttons.map(({ label, data, style }) => ({
    type: ComponentType.Button as const,
    style: BUTTON_STYLES[style ?? 'plain'],
    label: shorten(label, MAX_LABEL_CHARS).trim() || '…',
    custom_id: data,
  }));
  return Array.from({ length: Math.ceil(components.length / BUTTONS_PER_ROW) }, (_, row) => ({
    type: ComponentType.ActionRow as const,
    components: components.slice(row * BUTTONS_PER_ROW, (row + 1) * BUTTONS_PER_ROW),
  }));
}
