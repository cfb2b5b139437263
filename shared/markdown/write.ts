// Builds markdown safely: text from a user, an agent or a tool is escaped, so that it is never read as markup.
import { escapeCommands, startsWithCommand } from './commands.ts';
import { isGlob } from './emphasis.ts';
import { FORCE_ESCAPES_MARKER, keepsBackslashes } from './escapes.ts';

/** Text that is already markdown, so the `md` template inserts it without escaping. */
class RawMarkdown {
  constructor(private readonly source: string) {}
  toString() {
    return this.source;
  }
}

const toOneLine = (text: string) => text.replace(/[\r\n]+/g, ' ');

/**
 * Matches every character that markdown could read as markup. A star between two letters or digits is always plain
 * text.
 */
const MARKUP_CHARACTERS = /[\\`_[\]<>|~&#]|(?<![a-z\d])\*|\*(?![a-z\d])|^[-+=]|[.)](?<=^\d+.)(?!\S)/gi;

/** Escapes text so that markdown shows exactly these characters, on one line. */
export function literal(text: string) {
  const escapedText = escapeCommands(toOneLine(text).trim().replace(MARKUP_CHARACTERS, '\\$&'));
  const looksLikePathOrGlob = isGlob(escapedText) || escapedText.split(/\s/).some(keepsBackslashes);
  // Append the invisible marker at the end. In the middle of a secret, it would keep the scrubber from matching.
  return looksLikePathOrGlob ? escapedText + FORCE_ESCAPES_MARKER : escapedText;
}

/** A markdown template that escapes its values, unless they come from `raw` or `code`. */
export const md = (strings: TemplateStringsArray, ...values: (string | number | RawMarkdown)[]) =>
  String.raw({ raw: strings }, ...values.map((value) => (typeof value === 'string' ? literal(value) : value)));

export const raw = (markdown: string) => new RawMarkdown(markdown);

function backtickDelimiterFor(text: string, minLength: number) {
  let longestRun = minLength - 1;
  for (const [run] of text.matchAll(/`+/g)) longestRun = Math.max(longestRun, run.length);
  return '`'.repeat(longestRun + 1);
}

function codeSpan(text: string, minTicks: number) {
  const ticks = backtickDelimiterFor(text, minTicks);
  const padding = ticks.length > 1 ? ' ' : '';
  return raw(text && `${ticks}${padding}${toOneLine(text)}${padding}${ticks}`);
}

export const code = (text: string) => codeSpan(text, startsWithCommand(text) ? 2 : 1);

/** One of Caraka's chat commands as it is typed, such as `/ws add`. A channel may show it with another prefix. */
export const chatCommand = (text: string) => codeSpan(text, 1);

export function fence(text: string, language = '') {
  const ticks = backtickDelimiterFor(text, 3);
  return `${ticks}${language}\n${text.replace(/\n$/, '')}\n${ticks}`;
}

type OptionalText = string | false | undefined;
export const paragraphs = (...pieces: OptionalText[]) => pieces.filter(Boolean).join('\n\n');

/** Joins the pieces with single line breaks, which Caraka's markdown keeps. */
export const lines = (...pieces: OptionalText[]) => pieces.filter(Boolean).join('\n');

/** Shortens text to one line of at most `maxLength` UTF-16 units, without splitting a character. */
export function shorten(text: string, maxLength: number) {
  const line = toOneLine(text.trim().slice(0, maxLength * 4));
  return line.length <= maxLength ? line : `${line.slice(0, maxLength - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}
