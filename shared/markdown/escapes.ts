// Tells a backslash that escapes a mark from one that belongs to a path, a pattern or a formula.

/** An invisible character that `literal` adds to a line whose escapes could be taken for part of a path or a pattern. */
export const STRICT_LINE = '\u2063';

/** A backslash that nobody writes as an escape, one that follows the start of a path, or the signs of a pattern. */
const PATH_OR_PATTERN = /\\(?![_#&<>~`])|[:.%]\\|\\_[_(]|^\\_$|[$^{]|['/]\\[<&]/;
/** The marker of a list, and stars around words. */
const ESCAPED_MARKUP = /^\\[-+*] |^\d+\\[.)] |(?<![^\s(*])(?:\\\*){1,2}\p{L}[^\\]*(?:\\\*){1,2}/gu;
const ESCAPE = /\\[!-/:-@[-`{-~]/g;

/** Whether a word has backslashes that show. */
export const keepsBackslashes = (word: string) => word.includes('\\') && PATH_OR_PATTERN.test(word);

/** The parts of a line in which a backslash escapes. */
function escapedParts(line: string) {
  if (line.includes(STRICT_LINE)) return [...line.matchAll(/.+/gs)];
  const words = [...line.matchAll(/\S+/g)].filter(([word]) => !keepsBackslashes(word));
  return [...words, ...line.matchAll(ESCAPED_MARKUP)];
}

/** The positions of the backslashes that are escapes. In doubt a backslash is text, since a lost one misleads. */
export function escapesIn(text: string) {
  const positions = new Set<number>();
  for (const line of text.matchAll(/[^\n]+/g)) {
    if (!line[0].includes('\\')) continue;
    for (const part of escapedParts(line[0]))
      for (const { index } of part[0].matchAll(ESCAPE)) positions.add(line.index + part.index + index);
  }
  return positions;
}
