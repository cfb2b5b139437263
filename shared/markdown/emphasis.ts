// Decides where `*`, `**`, `_` and `~~` style text. CommonMark's rules would also pair the stars in globs, pointers and
// formulas.

const r = String.raw;
const anyOf = (...patterns: string[]) => new RegExp(patterns.join('|'), 'uy');

/** A letter or digit of a script that has spaces between its words. */
const LETTER = r`(?![\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{scx=Hang}\p{scx=Thai}])[\p{L}\p{N}]`;
/** A space, or an emoji, a dash, a curly quote or the like. */
const GAP = r`(?!${LETTER})[^!-~]`;
const RUN = r`(?:\*+(?!\*)|_|~~)`;

const opensAfter = (signs: string) => r`(?<=^|${GAP}|[${signs}])${RUN}(?=\S)`;
const closesBefore = (signs: string) => r`(?<=\S)${RUN}(?=$|${GAP}|[${signs}])`;

/** Marks with the same quote, slash or dash on both sides, as in `"**"`, `***-**-1234` and globs. */
const BETWEEN_SAME_SIGNS = r`(?<=(?<sign>["'/\\-]))${RUN}\k<sign>`;

/** Matches a mark that follows another inside a word, as in `test_*_spec`. Such a mark opens no style. */
const AFTER_INNER_MARK = r`(?<=[*_~])(?<!(?:^|\s)[*_~]{1,3})`;

const DOUBLE = {
  opens: anyOf(
    opensAfter(r`([*_~"'>`),
    r`(?<=[/:,-])${RUN}(?=[\p{L}\p{N}\x60])`,
    // Bold that starts inside a word, as in `un**believ**able`.
    r`(?<=\p{L})\*\*(?=\p{L}{2,40}\*\*)`,
  ),
  closes: anyOf(closesBefore(r`.,;:!?)\]*_~"'</-`), r`(?<=[\p{L}:\x60])${RUN}(?=\p{L})`),
  neverOpens: anyOf(BETWEEN_SAME_SIGNS, AFTER_INNER_MARK),
  neverCloses: anyOf(BETWEEN_SAME_SIGNS),
};

const SINGLE = {
  opens: anyOf(opensAfter('([*_~')),
  closes: anyOf(closesBefore(r`.,;:!?)\]*_~"'-`)),
  neverOpens: anyOf(
    r`${RUN}[./\\,;:)\]=-]`,
    AFTER_INNER_MARK,
    // A mark after a bracket inside a word, and the first star in `*test*.js`.
    r`(?<=[!-~][([])(?<!(?:^|\s)[*_~(["]{2,3})|\*[\w-]{1,80}\*\.\w`,
    // The first mark in `(*pointer)`, `_("text")` and `_SOME_NAME_`.
    r`(?<=\()\*[^(*\n]{0,80}\)|_\(["']|_[\p{L}\p{N}]{1,80}_[\p{L}\p{N}]`,
  ),
  neverCloses: anyOf(r`(?<=[/\\([{=^]|\s\.)`, r`${RUN}[._][\p{L}\p{N}]`, r`_\p{L}`),
};

export const STYLE_OF = { '**': 'bold', '*': 'italic', _: 'italic', '~~': 'strike' } as const;
export type Mark = keyof typeof STYLE_OF;

/** The marks in a run of one repeated character. `__` is not a mark, because of names like `__init__`. */
export function marksIn(run: string): Mark[] {
  if (run === '***') return ['**', '*'];
  return run in STYLE_OF ? [run as Mark] : [];
}

/** Whether a mark in the run that starts at `at` can open a style, and whether it can close one. */
export function rolesOf(mark: Mark, text: string, at: number) {
  const { opens, closes, neverOpens, neverCloses } = mark.length === 2 ? DOUBLE : SINGLE;
  function matches(pattern: RegExp) {
    pattern.lastIndex = at;
    return pattern.test(text);
  }
  return { opens: matches(opens) && !matches(neverOpens), closes: matches(closes) && !matches(neverCloses) };
}

/** Whether the text between two marks begins and ends with a slash, which makes the marks a glob's wildcards. */
export const isGlob = (between: string) => between.startsWith('/') && between.endsWith('/');
