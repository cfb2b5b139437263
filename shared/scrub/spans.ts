/** The start and end of a secret in a text. */
export type Span = [start: number, end: number];

/**
 * Finds the secrets in `text` from `from` on; what lies before is only context. A finder may look CONTEXT_CHARS back,
 * and ahead only to the character that ends a word. That is what lets a stream release each word as it is finished.
 */
export type Finder = (text: string, from: number) => Span[];

export const CONTEXT_CHARS = 256;

/** No secret is longer. The bound keeps the regular expressions' stacks small. */
export const LONGEST = 16384;

/** For a character class: what words are made of. Scripts that are written without spaces are not in it. */
export const WORD = String.raw`!-~\x80-\u058f`;

/** A character at which a word ends. A word never ends inside a surrogate pair. */
export const WORD_BREAK = String.raw`[^${WORD}\ud800-\udbff]`;

export const MARK = '[redacted]';

/** Matches the mark, also as markdown escapes it. */
export const MARKED = String.raw`\[redacted\\?\]`;

export const pattern = (flags: string, ...alternatives: string[]) => new RegExp(alternatives.join('|'), flags);

/** Makes a finder from a global regular expression. A span also covers what a lookbehind captured before the match. */
export const matching =
  (regex: RegExp): Finder =>
  (text, from) => {
    const spans: Span[] = [];
    regex.lastIndex = from;
    for (let match = regex.exec(text); match; match = regex.exec(text))
      spans.push([match.index - match.slice(1).join('').length, regex.lastIndex]);
    return spans;
  };
