// Decides whether a backslash is a markdown escape (`\*`) or literal text, as in a Windows path or a regex.

/**
 * An invisible character that makes the parser treat every backslash on its line as an escape. `literal` in write.ts
 * adds it when escaped text could be mistaken for a Windows path or a regex.
 */
export const FORCE_ESCAPES_MARKER = '\u2063';

/** Signs that a word is a path, a pattern or a formula, so that its backslashes are text. */
const PATH_OR_PATTERN_HINTS = [
  // A backslash before a character that writers do not escape: `\d`, `\.`
  /\\(?![_#&<>~`])/,
  // The start of a Windows path: `C:\`, `.\`, `%TEMP%\`
  /[:.%]\\/,
  // A backslash before an underscore, as in `tests\__init__.py`, in the shrug emoticon, or in `\_` on its own.
  /\\_[_(]|^\\_$/,
  // A Windows path such as `pages\_app.tsx`. With a slash or a second `\_`, the backslash is an escape instead.
  /^[^\\/]*\w\\_[a-z][a-z\d-]*\.[a-z][^\\/]*$/i,
  // A path such as `build\~tmp`, but not an escaped revision such as `HEAD\~1`.
  /\w\\~[a-z]/i,
  // Characters that suggest a regular expression or a TeX formula.
  /[$^{]|['/]\\[<&]/,
  // Word boundaries in grep and vim: `\<word\>`, but not `List\<T\>`.
  /(?<!\w)\\<\w+\\>/,
];
/** Matches an escaped list marker, or escaped stars around words. Their backslashes always count as escapes. */
const ESCAPED_MARKUP = /^\\[-+*] |^\d+\\[.)] |(?<![^\s(*])(?:\\\*){1,2}\p{L}[^\\]*(?:\\\*){1,2}/gu;
const ESCAPE_SEQUENCE = /\\[!-/:-@[-`{-~]/g;

/** Whether the backslashes in a word are shown as text. */
export const keepsBackslashes = (word: string) =>
  word.includes('\\') && PATH_OR_PATTERN_HINTS.some((hint) => hint.test(word));

/** Returns the parts of a line whose backslashes are markdown escapes, leaving out paths and regexes. */
function partsWithEscapes(line: string) {
  if (line.includes(FORCE_ESCAPES_MARKER)) return [...line.matchAll(/.+/gs)];
  const words = [...line.matchAll(/\S+/g)].filter(([word]) => !keepsBackslashes(word));
  return [...words, ...line.matchAll(ESCAPED_MARKUP)];
}

/**
 * The positions of the backslashes that are escapes. An ambiguous one stays text, since dropping it could change a
 * path.
 */
export function escapePositionsIn(text: string) {
  const escapePositions = new Set<number>();
  for (const line of text.matchAll(/[^\n]+/g)) {
    if (!line[0].includes('\\')) continue;
    for (const part of partsWithEscapes(line[0]))
      for (const { index } of part[0].matchAll(ESCAPE_SEQUENCE)) escapePositions.add(line.index + part.index + index);
  }
  return escapePositions;
}
