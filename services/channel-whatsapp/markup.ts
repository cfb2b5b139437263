// The block tree in WhatsApp's markup. That has no escapes, so text that would be taken for markup is set as code.
import type { Content } from '../../shared/channel-kit/channel.ts';
import { type Markup, render } from '../../shared/markdown/render.ts';
import { type Span, textOf } from '../../shared/markdown/tree.ts';

export const MAX_TEXT_CHARS = 4096;

const MARKS = [
  ['strike', '~'],
  ['italic', '_'],
  ['bold', '*'],
] as const;
const FENCE = '```';
const ZERO_WIDTH_SPACE = '\u200b';
/** File extensions that are also top-level domains, which WhatsApp would take for a web address. */
const FILE_NAME = /\w\.(md|sh|py|rs|pl|pm|ps|so|cc|ml|tf|zip|mov)\b/i;
const OPENS_STYLE = /(?<![\p{L}\p{N}])[*_~](?=\S)/gu;
const WORD_CHARACTER = /[\p{L}\p{N}]/u;

/** Nothing inside can end it: backticks that could are kept apart. */
const monospace = (text: string) => FENCE + text.replace(/(?<=``)(?=`)|^(?=`)|(?<=`)$/g, ZERO_WIDTH_SPACE) + FENCE;

const code = (text: string) => (/`|^\s|\s$/.test(text) ? monospace(text) : `\`${text}\``);

function spans(all: Span[]) {
  const whole = textOf(all);
  /** A mark with no partner, as in "~5 minutes", shows as it is. */
  const paired = MARKS.filter(
    ([style, mark]) => whole.indexOf(mark) !== whole.lastIndexOf(mark) || all.some((span) => span[style]),
  ).map(([, mark]): string => mark);
  const isRisky = (word: string) =>
    word.includes('`') || FILE_NAME.test(word) || word.match(OPENS_STYLE)?.some((mark) => paired.includes(mark));

  /** Marks count only within a line, hard against the text, and clear of the letters around them. */
  function styled(span: Span, line: string, around: string) {
    const words = line.trim();
    if (!words) return line;
    // The next span, or a closing mark, may follow the last word with no space.
    const guard = (word: string, at: number) =>
      isRisky(at + word.length === words.length ? `${word}.` : word) ? monospace(word) : word;
    let shown = span.link ? words : words.replace(/\S+/g, guard);
    if (!span.link && !WORD_CHARACTER.test(around))
      for (const [style, mark] of MARKS) if (span[style] && !words.includes(mark)) shown = mark + shown + mark;
    return line.replace(words, () => shown);
  }

  let end = 0;
  return all
    .map((span) => {
      if (span.code) {
        end += span.text.length;
        return code(span.text);
      }
      return span.text.replace(/[^\n]+|\n/g, (line) => {
        const before = /^\s/.test(line) ? '' : whole.charAt(end - 1);
        end += line.length;
        return styled(span, line, before + (/\s$/.test(line) ? '' : whole.charAt(end)));
      });
    })
    .filter(Boolean)
    .map(
      (piece, at, pieces) => (piece.startsWith('`') && pieces[at - 1]?.endsWith('`') ? ZERO_WIDTH_SPACE : '') + piece,
    )
    .join('');
}

const WHATSAPP: Partial<Markup> = {
  spans,
  heading: (block) => spans(block.spans.map((span) => ({ ...span, bold: true }))),
  code: ({ text }) => monospace(text || ' '),
  columns: 28,
};

/** WhatsApp never refuses markup, so there is no plain form. It does refuse an empty message. */
export const format = ({ blocks }: Pick<Content, 'blocks'>) => render(blocks, WHATSAPP).trim() || '…';
