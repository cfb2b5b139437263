// Renders blocks as Signal takes them: plain text, with a list of the ranges that are styled. No text is ever markup.
import type { Content } from '../../shared/channel-kit/channel.ts';
import { type Markup, render } from '../../shared/markdown/render.ts';
import type { Span } from '../../shared/markdown/tree.ts';

/** A longer text is uploaded, and the apps hide its end behind "Read more". Only an answer may be that long. */
const MAX_BODY_BYTES = 2000;
const MAX_ANSWER_BYTES = 4000;

/**
 * While the text is laid out, each style's start and end is marked by one of Unicode's noncharacters, which are
 * reserved for such internal use.
 */
const STYLES = [
  { flag: 'bold', name: 'BOLD', mark: '\ufdd0' },
  { flag: 'italic', name: 'ITALIC', mark: '\ufdd1' },
  { flag: 'strike', name: 'STRIKETHROUGH', mark: '\ufdd2' },
  { flag: 'code', name: 'MONOSPACE', mark: '\ufdd3' },
] as const;
const MARK = /([\ufdd0-\ufdd3])/;
const MARK_OR_HALF_CHARACTER = /[\ufdd0-\ufdd3\p{Cs}]/gu;

function markSpan(span: Span) {
  const marks = STYLES.map(({ flag, mark }) => (span[flag] ? mark : '')).join('');
  return marks + span.text.replace(MARK_OR_HALF_CHARACTER, '\ufffd') + marks;
}

const markSpans = (spans: Span[]) => spans.map(markSpan).join('');

const MARKED: Partial<Markup> = {
  spans: markSpans,
  heading: ({ spans }) => markSpans(spans.map((span) => ({ ...span, bold: true }))),
  code: ({ text }) => markSpan({ text, code: true }),
  columns: 28,
};

/** Each of `textStyle` is `start:length:STYLE`, in UTF-16 units. An empty message becomes "…". */
export function format({ blocks }: Pick<Content, 'blocks'>) {
  const startByStyle = new Map<string, number>();
  const textStyle: string[] = [];
  let message = '';
  for (const piece of render(blocks, MARKED).split(MARK)) {
    const style = STYLES.find(({ mark }) => mark === piece)?.name;
    const start = style && startByStyle.get(style);
    if (!style) message += piece;
    else if (start === undefined) startByStyle.set(style, message.length);
    else {
      startByStyle.delete(style);
      if (message.length > start) textStyle.push(`${start}:${message.length - start}:${style}`);
    }
  }
  return message.trim() ? { message, textStyle } : { message: '…', textStyle: [] };
}

export const fits = (content: Content) =>
  Buffer.byteLength(format(content).message) <= (content.kind === 'answer' ? MAX_ANSWER_BYTES : MAX_BODY_BYTES);
