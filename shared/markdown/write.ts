// Builds markdown in which text from a user, an agent or a tool stays text.
import { isGlob } from './emphasis.ts';
import { keepsBackslashes, STRICT_LINE } from './escapes.ts';

/** Markdown that `md` inserts as it is. */
class Markup {
  constructor(private readonly source: string) {}
  toString() {
    return this.source;
  }
}

const oneLine = (text: string) => text.replace(/[\r\n]+/g, ' ');

/** Every character that can be markup. A star between two letters or digits cannot. */
const MARKS = /[\\`_[\]<>|~&#]|(?<![a-z\d])\*|\*(?![a-z\d])|^[-+=]|[.)](?<=^\d+.)(?!\S)/gi;

/** Escapes text so that markdown shows exactly these characters, on one line. */
export function literal(text: string) {
  const escaped = oneLine(text).trim().replace(MARKS, '\\$&');
  const isAmbiguous = isGlob(escaped) || escaped.split(/\s/).some(keepsBackslashes);
  // STRICT_LINE goes at the end, because anywhere else it could hide a secret from the scrubber.
  return isAmbiguous ? escaped + STRICT_LINE : escaped;
}

/** A markdown template that escapes its values, unless they come from `raw` or `code`. */
export const md = (strings: TemplateStringsArray, ...values: (string | number | Markup)[]) =>
  String.raw({ raw: strings }, ...values.map((value) => (typeof value === 'string' ? literal(value) : value)));

export const raw = (markdown: string) => new Markup(markdown);

function backticksAround(text: string, least: number) {
  let longest = least - 1;
  for (const [run] of text.matchAll(/`+/g)) longest = Math.max(longest, run.length);
  return '`'.repeat(longest + 1);
}

export function code(text: string) {
  const ticks = backticksAround(text, 1);
  const pad = ticks.length > 1 ? ' ' : '';
  return raw(text && `${ticks}${pad}${oneLine(text)}${pad}${ticks}`);
}

export function fence(text: string, language = '') {
  const ticks = backticksAround(text, 3);
  return `${ticks}${language}\n${text.replace(/\n$/, '')}\n${ticks}`;
}

type Piece = string | false | undefined;
export const paragraphs = (...pieces: Piece[]) => pieces.filter(Boolean).join('\n\n');

/** Joins the pieces with single line breaks, which Caraka's markdown keeps. */
export const lines = (...pieces: Piece[]) => pieces.filter(Boolean).join('\n');

/** Shortens text to one line of at most `most` UTF-16 units, without splitting a character. */
export function shorten(text: string, most: number) {
  const line = oneLine(text.trim().slice(0, most * 4));
  return line.length <= most ? line : `${line.slice(0, most - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}
