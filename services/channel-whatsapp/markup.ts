// Renders blocks in WhatsApp's markup. The markup has no escapes, so text that looks like markup is shown as code.
import type { Content } from '../../shared/channel-kit/channel.ts';
import { type Markup, render } from '../../shared/markdown/render.ts';
import { type Span, textOf } from '../../shared/markdown/tree.ts';

export const MAX_TEXT_CHARS = 4096;

const STYLE_MARKS = [
  ['strike', '~'],
  ['italic', '_'],
  ['bold', '*'],
] as const;
const FENCE = '```';
const ZERO_WIDTH_SPACE = '\u200b';
/** File extensions that are also top-level domains, which WhatsApp would take for a web address. */
const DOMAIN_LIKE_FILE_NAME = /\w\.(md|sh|py|rs|pl|pm|ps|so|cc|ml|tf|zip|mov)\b/i;
const STYLE_OPENING_MARK = /(?<![\p{L}\p{N}])[*_~](?=\S)/gu;
const WORD_CHARACTER = /[\p{L}\p{N}]/u;

/** Wraps text in a code fence. Zero-width spaces separate any backticks that could close the fence early. */
const monospace = (text: string) => FENCE + text.replace(/(?<=``)(?=`)|^(?=`)|(?<=`)$/g, ZERO_WIDTH_SPACE) + FENCE;

const code = (text: string) => (/`|^\s|\s$/.test(text) ? monospace(text) : `\`${text}\``);

function renderSpans(spanList: Span[]) {
  const fullText = textOf(spanList);
  /**
   * The style marks (`*`, `_`, `~`) that could form a pair in this text. A lone mark, as in "~5 minutes", is harmless.
   */
  const pairableMarks = STYLE_MARKS.filter(
    ([style, mark]) => fullText.indexOf(mark) !== fullText.lastIndexOf(mark) || spanList.some((span) => span[style]),
  ).map(([, mark]): string => mark);
  const needsMonospace = (word: string) =>
    word.includes('`') ||
    DOMAIN_LIKE_FILE_NAME.test(word) ||
    word.match(STYLE_OPENING_MARK)?.some((mark) => pairableMarks.includes(mark));

  /**
   * Adds a span's style marks, such as `*` for bold, to one of its lines. WhatsApp applies a style only if the marks
   * touch the styled text and have no letter or digit on their outer side.
   */
  function styleLine(span: Span, line: string, adjacentCharacters: string) {
    const trimmedLine = line.trim();
    if (!trimmedLine) return line;
    // Shows a word as monospace if WhatsApp could read it as markup. The last word is tested with "." appended, because
    // a final `*`, `_` or `~` could start a style once more text follows it.
    const protectWord = (word: string, index: number) =>
      needsMonospace(index + word.length === trimmedLine.length ? `${word}.` : word) ? monospace(word) : word;
    let markup = span.link ? trimmedLine : trimmedLine.replace(/\S+/g, protectWord);
    if (!span.link && !WORD_CHARACTER.test(adjacentCharacters))
      for (const [style, mark] of STYLE_MARKS)
        if (span[style] && !trimmedLine.includes(mark)) markup = mark + markup + mark;
    return line.replace(trimmedLine, () => markup);
  }

  let offsetInText = 0;
  return spanList
    .map((span) => {
      if (span.code) {
        offsetInText += span.text.length;
        return code(span.text);
      }
      return span.text.replace(/[^\n]+|\n/g, (line) => {
        const characterBefore = /^\s/.test(line) ? '' : fullText.charAt(offsetInText - 1);
        offsetInText += line.length;
        return styleLine(span, line, characterBefore + (/\s$/.test(line) ? '' : fullText.charAt(offsetInText)));
      });
    })
    .filter(Boolean)
    .map(
      (piece, index, pieces) =>
        (piece.startsWith('`') && pieces[index - 1]?.endsWith('`') ? ZERO_WIDTH_SPACE : '') + piece,
    )
    .join('');
}

const WHATSAPP_MARKUP: Partial<Markup> = {
  spans: renderSpans,
  heading: (block) => renderSpans(block.spans.map((span) => ({ ...span, bold: true }))),
  code: ({ text }) => monospace(text || ' '),
  columns: 28,
};

/** Renders a message in WhatsApp's markup. An empty message becomes "…", because WhatsApp would refuse it. */
export const format = ({ blocks }: Pick<Content, 'blocks'>) => render(blocks, WHATSAPP_MARKUP).trim() || '…';
