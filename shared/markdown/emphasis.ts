// Decides where `*`, `**`, `_` and `~~` style text. CommonMark's rules would also pair the stars in globs, pointers and
// formulas.

const raw = String.raw;
const anyOfPatterns = (...patterns: string[]) => new RegExp(patterns.join('|'), 'uy');

/** A letter or digit of a script that has spaces between its words. */
const LETTER = raw`(?![\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{scx=Hang}\p{scx=Thai}])[\p{L}\p{N}]`;
/** Matches a character that separates words: a space, an emoji, a dash, a curly quote or the like. */
const WORD_SEPARATOR = raw`(?!${LETTER})[^!-~]`;
const EMPHASIS_MARKER = raw`(?:\*+(?!\*)|_|~~)`;

const openingMarkPattern = (punctuation: string) =>
  raw`(?<=^|${WORD_SEPARATOR}|[${punctuation}])${EMPHASIS_MARKER}(?=\S)`;
const closingMarkPattern = (punctuation: string) =>
  raw`(?<=\S)${EMPHASIS_MARKER}(?=$|${WORD_SEPARATOR}|[${punctuation}])`;

/** Matches `*`, `_` or `~~` between two equal quotes, slashes or dashes, as in `"**"` or `***-**-1234`. */
const BETWEEN_SAME_PUNCTUATION = raw`(?<=(?<sign>["'/\\-]))${EMPHASIS_MARKER}\k<sign>`;

/** Matches just after a `*`, `_` or `~` in the middle of a word, as in `test_*_spec`. No emphasis starts there. */
const AFTER_INNER_MARK = raw`(?<=[*_~])(?<!(?:^|\s)[*_~]{1,3})`;

const compileDoubleMarkRules = () => ({
  opens: anyOfPatterns(
    openingMarkPattern(raw`([*_~"'>`),
    raw`(?<=[/:,-])${EMPHASIS_MARKER}(?=[\p{L}\p{N}\x60])`,
    // Bold that starts inside a word, as in `un**believ**able`.
    raw`(?<=\p{L})\*\*(?=\p{L}{2,40}\*\*)`,
  ),
  closes: anyOfPatterns(closingMarkPattern(raw`.,;:!?)\]*_~"'</-`), raw`(?<=[\p{L}:\x60])${EMPHASIS_MARKER}(?=\p{L})`),
  neverOpens: anyOfPatterns(BETWEEN_SAME_PUNCTUATION, AFTER_INNER_MARK),
  neverCloses: anyOfPatterns(BETWEEN_SAME_PUNCTUATION),
});

const compileSingleMarkRules = () => ({
  opens: anyOfPatterns(openingMarkPattern('([*_~')),
  closes: anyOfPatterns(closingMarkPattern(raw`.,;:!?)\]*_~"'-`)),
  neverOpens: anyOfPatterns(
    raw`${EMPHASIS_MARKER}[./\\,;:)\]=-]`,
    AFTER_INNER_MARK,
    // No emphasis starts after a bracket inside a word, as in `f(*args)`, or at the first star of `*test*.js`.
    raw`(?<=[!-~][([])(?<!(?:^|\s)[*_~(["]{2,3})|\*[\w-]{1,80}\*\.\w`,
    // No emphasis starts in code such as `(*pointer)`, `_("text")` and `_SOME_NAME_`.
    raw`(?<=\()\*[^(*\n]{0,80}\)|_\(["']|_[\p{L}\p{N}]{1,80}_[\p{L}\p{N}]`,
  ),
  neverCloses: anyOfPatterns(raw`(?<=[/\\([{=^]|\s\.)`, raw`${EMPHASIS_MARKER}[._][\p{L}\p{N}]`, raw`_\p{L}`),
});

/** The rules take milliseconds to compile, and most processes that load this file never use them. */
let rules: Record<'double' | 'single', ReturnType<typeof compileDoubleMarkRules>> | undefined;

export const STYLE_BY_MARK = { '**': 'bold', '*': 'italic', _: 'italic', '~~': 'strike' } as const;
export type Mark = keyof typeof STYLE_BY_MARK;

/**
 * Splits a run of one repeated character, such as `***`, into emphasis markers. `__` gives none, so that `__init__`
 * stays text.
 */
export function marksIn(run: string): Mark[] {
  if (run === '***') return ['**', '*'];
  return run in STYLE_BY_MARK ? [run as Mark] : [];
}

/** Whether the emphasis marker (such as `**`) at index `at` can open a styled span, and whether it can close one. */
export function canOpenOrClose(mark: Mark, text: string, at: number) {
  rules ??= { double: compileDoubleMarkRules(), single: compileSingleMarkRules() };
  const { opens, closes, neverOpens, neverCloses } = mark.length === 2 ? rules.double : rules.single;
  function matchesAtMark(pattern: RegExp) {
    pattern.lastIndex = at;
    return pattern.test(text);
  }
  return {
    opens: matchesAtMark(opens) && !matchesAtMark(neverOpens),
    closes: matchesAtMark(closes) && !matchesAtMark(neverCloses),
  };
}

/** Whether the text between two marks begins and ends with a slash, which makes the marks a glob's wildcards. */
export const isGlob = (textBetweenMarks: string) => textBetweenMarks.startsWith('/') && textBetweenMarks.endsWith('/');
