// Decides where `*`, `**`, `_` and `~~` style text. CommonMark's rules would also pair the stars in globs, pointers and
// formulas.

const raw = String.raw;
const anyOf = (...patterns: string[]) => new RegExp(patterns.join('|'), 'uy');

/** A letter or digit of a script that has spaces between its words. */
const LETTER = raw`(?![\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{scx=Hang}\p{scx=Thai}])[\p{L}\p{N}]`;
/** Matches a character that separates words: a space, an emoji, a dash, a curly quote or the like. */
const WORD_GAP = raw`(?!${LETTER})[^!-~]`;
const MARK_RUN = raw`(?:\*+(?!\*)|_|~~)`;

const opensAfter = (punctuation: string) => raw`(?<=^|${WORD_GAP}|[${punctuation}])${MARK_RUN}(?=\S)`;
const closesBefore = (punctuation: string) => raw`(?<=\S)${MARK_RUN}(?=$|${WORD_GAP}|[${punctuation}])`;

/** Marks with the same quote, slash or dash on both sides, as in `"**"`, `***-**-1234` and globs. */
const BETWEEN_SAME_PUNCTUATION = raw`(?<=(?<sign>["'/\\-]))${MARK_RUN}\k<sign>`;

/** Matches a mark that follows another inside a word, as in `test_*_spec`. Such a mark opens no style. */
const AFTER_INNER_MARK = raw`(?<=[*_~])(?<!(?:^|\s)[*_~]{1,3})`;

const DOUBLE_MARK_RULES = {
  opens: anyOf(
    opensAfter(raw`([*_~"'>`),
    raw`(?<=[/:,-])${MARK_RUN}(?=[\p{L}\p{N}\x60])`,
    // Bold that starts inside a word, as in `un**believ**able`.
    raw`(?<=\p{L})\*\*(?=\p{L}{2,40}\*\*)`,
  ),
  closes: anyOf(closesBefore(raw`.,;:!?)\]*_~"'</-`), raw`(?<=[\p{L}:\x60])${MARK_RUN}(?=\p{L})`),
  neverOpens: anyOf(BETWEEN_SAME_PUNCTUATION, AFTER_INNER_MARK),
  neverCloses: anyOf(BETWEEN_SAME_PUNCTUATION),
};

const SINGLE_MARK_RULES = {
  opens: anyOf(opensAfter('([*_~')),
  closes: anyOf(closesBefore(raw`.,;:!?)\]*_~"'-`)),
  neverOpens: anyOf(
    raw`${MARK_RUN}[./\\,;:)\]=-]`,
    AFTER_INNER_MARK,
    // No emphasis starts after a bracket inside a word, as in `f(*args)`, or at the first star of `*test*.js`.
    raw`(?<=[!-~][([])(?<!(?:^|\s)[*_~(["]{2,3})|\*[\w-]{1,80}\*\.\w`,
    // No emphasis starts in code such as `(*pointer)`, `_("text")` and `_SOME_NAME_`.
    raw`(?<=\()\*[^(*\n]{0,80}\)|_\(["']|_[\p{L}\p{N}]{1,80}_[\p{L}\p{N}]`,
  ),
  neverCloses: anyOf(raw`(?<=[/\\([{=^]|\s\.)`, raw`${MARK_RUN}[._][\p{L}\p{N}]`, raw`_\p{L}`),
};

export const STYLE_BY_MARK = { '**': 'bold', '*': 'italic', _: 'italic', '~~': 'strike' } as const;
export type Mark = keyof typeof STYLE_BY_MARK;

/** The marks in a run of one repeated character. `__` is not a mark, because of names like `__init__`. */
export function marksIn(run: string): Mark[] {
  if (run === '***') return ['**', '*'];
  return run in STYLE_BY_MARK ? [run as Mark] : [];
}

/** Whether a mark in the run that starts at `at` can open a style, and whether it can close one. */
export function rolesOf(mark: Mark, text: string, at: number) {
  const { opens, closes, neverOpens, neverCloses } = mark.length === 2 ? DOUBLE_MARK_RULES : SINGLE_MARK_RULES;
  function matches(pattern: RegExp) {
    pattern.lastIndex = at;
    return pattern.test(text);
  }
  return { opens: matches(opens) && !matches(neverOpens), closes: matches(closes) && !matches(neverCloses) };
}

/** Whether the text between two marks begins and ends with a slash, which makes the marks a glob's wildcards. */
export const isGlob = (textBetweenMarks: string) => textBetweenMarks.startsWith('/') && textBetweenMarks.endsWith('/');
