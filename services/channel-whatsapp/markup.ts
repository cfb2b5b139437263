// Renders blocks in WhatsApp's markup. The markup has no escapes, so text that looks like markup is shown as code.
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

/** Wraps text in a code fence. Zero-width spaces separate any backticks that could close the fence early. */
const monospace = (text: string) => FENCE + text.replace(/(?<=``)(?=`)|^(?=`)|(?<=`)$/g, ZERO_WIDTH_SPACE) + FENCE;

const code = (text: string) => (/`|^\s|\s$/.test(text) ? monospace(text) : `\`${text}\``);

function spans(all: Span[]) {
  const whole = textOf(all);
  /** The marks that could form a pair in this text. A lone mark, as in "~5 minutes", needs no protection. */
  const paired = MARKS.filter(
    ([style, mark]) => whole.indexOf(mark) !== whole.lastIndexOf(mark) || all.some((span) => span[style]),
  ).map(([, mark]): string => mark);
  const needsMonospace = (word: string) =>
    word.includes('`') || FILE_NAME.test(word) || word.match(OPENS_STYLE)?.some((mark) => paired.includes(mark));

  /** Styles one line. WhatsApp honours a mark only if it touches the styled text and no letter outside it. */
  function styled(span: Span, line: string, neighbours: string) {
    const words = line.trim();
    if (!words) return line;
    // Test the last word with a character after it, since the next span or a closing mark may follow with no space.
    const protect = (word: string, at: number) =>
      needsMonospace(at + word.length === words.length ? `${word}.` : word) ? monospace(word) : word;
    let shown = span.link ? words : words.replace(/\S+/g, protect);
    if (!span.link && !WORD_CHARACTER.test(neighbours))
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

/** WhatsApp accepts any markup, so no plain fallback is needed. It refuses an empty message, hence the ellipsis. */
export const format = ({ blocks }: Pick<Content, 'blocks'>) => render(blocks, WHATSAPP).trim() || '…';
