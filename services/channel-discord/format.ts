// The block tree in Discord's markdown, in which text can only be text.
import { ButtonStyle, ComponentType, MessageFlags } from '@discordjs/core/http-only';
import type { Content } from '../../shared/channel-kit/channel.ts';
import { render } from '../../shared/markdown/render.ts';
import { sample } from '../../shared/markdown/sample.ts';
import type { Block, BlockOf, Span } from '../../shared/markdown/tree.ts';
import { shorten } from '../../shared/markdown/write.ts';
import type { Button } from '../../shared/wire/channel.ts';

const MAX_CHARS = 2000;
const MAX_LABEL_CHARS = 80;
const ROW = 5;
/** What a phone shows of a line of code. */
const COLUMNS = 36;
/** Code has no escapes, so marks are kept apart by a space that has no width. */
const GAP = '\u200b';
const STYLES = { good: ButtonStyle.Success, danger: ButtonStyle.Danger, plain: ButtonStyle.Secondary } as const;

/** For every send, reply and edit. An embed would have Discord fetch the address, with any secret in it. */
export const INERT = { allowed_mentions: { parse: [] }, flags: MessageFlags.SuppressEmbeds };

/** Styles, spoilers, masked links, mentions, :emoji:, addresses, and the marks that begin a line. */
export const escaped = (text: string) =>
  text
    .replace(/[\\*_~|`[<]|@(?=everyone|here)|:(?=\/\/|[\w+-]+:)/g, '\\$&')
    .replace(/^([ \t]*)([#>-])/gm, '$1\\$2')
    .replace(/^([ \t]*\d+)\./gm, '$1\\.');

function inlineCode(text: string) {
  if (!text.includes('`')) return `\`${text}\``;
  const apart = text.replace(/`(?=`)/g, `\`${GAP}`);
  // The client drops one space between its own marks and a backtick.
  const [before, after] = [/^ *`/.test(apart), /` *$/.test(apart)];
  return `\`\`${before ? ' ' : ''}${apart}${after ? ' ' : ''}\`\``;
}

function span({ text, bold, italic, strike, code, link }: Span) {
  if (code) return text && inlineCode(text);
  if (link) return `<${text.replace(/[<>\s]/g, encodeURIComponent)}>`;
  const stars = '*'.repeat((bold ? 2 : 0) + (italic ? 1 : 0));
  const tildes = strike ? '~~' : '';
  if (!stars && !tildes) return escaped(text);
  // A mark counts only next to a word, and only on its own line.
  return escaped(text).replace(/\S(?:.*\S)?/g, (words) => tildes + stars + words + stars + tildes);
}

function spans(all: Span[]) {
  let joined = '';
  let last = '';
  for (const next of all.map(span).filter(Boolean)) {
    joined += '*~`'.includes(next.charAt(0)) && last.endsWith(next.charAt(0)) ? GAP + next : next;
    last = next;
  }
  return joined;
}

function code({ text, language }: BlockOf<'code'>) {
  // `ansi` would let the text colour itself out of sight.
  const name = /^(?!ansi$)[\w+#.-]{1,20}$/i.test(language) ? language : '';
  return `\`\`\`${name}\n${text.replace(/`{3,}/g, (run) => [...run].join(GAP))}\n\`\`\``;
}

export const contentOf = (blocks: Block[]) =>
  render(blocks, {
    spans,
    code,
    heading: (block) => `${block.level < 3 ? '##' : '###'} ${spans(block.spans)}`,
    bullet: '-',
    columns: COLUMNS,
  });

export const fits = ({ blocks }: Content) => !sample(blocks, 2 * MAX_CHARS) && contentOf(blocks).length <= MAX_CHARS;

export function componentsOf(buttons: Button[] = []) {
  const all = buttons.map(({ label, data, style }) => ({
    type: ComponentType.Button as const,
    style: STYLES[style ?? 'plain'],
    label: shorten(label, MAX_LABEL_CHARS).trim() || '…',
    custom_id: data,
  }));
  return Array.from({ length: Math.ceil(all.length / ROW) }, (_, row) => ({
    type: ComponentType.ActionRow as const,
    components: all.slice(row * ROW, (row + 1) * ROW),
  }));
}
