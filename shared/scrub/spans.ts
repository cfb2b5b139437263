/** The start and end of a secret in a text. */
export type Span = [start: number, end: number];

/**
 * A function that finds secrets in `text` from index `from` on. It may read CONTEXT_CHARS of earlier text, but must not
 * read past the current word, so that streamed text can be shown word by word.
 */
export type Finder = (text: string, from: number) => Span[];

export const CONTEXT_CHARS = 256;

/** The longest secret that is matched. An unbounded repeat could overflow the regex engine's stack. */
export const MAX_SECRET_CHARS = 16384;

/** The characters of a word, for use inside `[…]`. Scripts written without spaces, such as Chinese, are left out. */
export const WORD_CHARS = String.raw`!-~\x80-\u058f`;

/** A character at which a word ends. A word never ends inside a surrogate pair. */
export const WORD_BREAK = String.raw`[^${WORD_CHARS}\ud800-\udbff]`;

export const REDACTION = '[redacted]';

/** Matches `[redacted]`, also when markdown has escaped its brackets. */
export const REDACTION_PATTERN = String.raw`\[redacted\\?\]`;

export const regexOfAlternatives = (flags: string, ...alternatives: string[]) =>
  new RegExp(alternatives.join('|'), flags);

/** Makes a secret finder from a global regex. Text that a lookbehind captured is redacted along with the match. */
export const finderFromRegex =
  (regex: RegExp): Finder =>
  (text, from) => {
    const spans: Span[] = [];
    regex.lastIndex = from;
    for (let match = regex.exec(text); match; match = regex.exec(text))
      spans.push([match.index - match.slice(1).join('').length, regex.lastIndex]);
    return spans;
  };
