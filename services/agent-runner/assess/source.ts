// Parses a shell command. First it refuses one that would be slow to parse, or that has invisible characters.
import { parse } from 'unbash';
import { throwDanger } from './findings.ts';

const MAX_COMMAND_LENGTH = 128 * 1024;
/** Limits nesting depth times command length, since the parser rescans the text for each nested `$(…)`. */
const MAX_RESCANNED_CHARS = 2 * MAX_COMMAND_LENGTH;
/** Limits parsing time, since the parser rescans a line for each here-document that starts on it. */
const MAX_HEREDOCS_PER_LINE = 64;
export const INVISIBLE_CHARACTER = /[^\P{Cc}\t\n]|\p{Bidi_Control}/u;

function isSlowToParse(source: string) {
  // For each open parenthesis, whether it starts a substitution.
  const openParentheses: boolean[] = [];
  let substitutionDepth = 0;
  let heredocsOnLine = 0;
  for (const [token] of source.matchAll(/[$<>]?\(|\)|<<|\n/g)) {
    if (token === '\n') heredocsOnLine = 0;
    else if (token === '<<') heredocsOnLine++;
    else if (token === ')') substitutionDepth -= Number(openParentheses.pop() ?? 0);
    else {
      openParentheses.push(token !== '(');
      substitutionDepth += token.length - 1;
    }
    if (substitutionDepth * source.length > MAX_RESCANNED_CHARS || heredocsOnLine > MAX_HEREDOCS_PER_LINE) return true;
  }
  return false;
}

export function parseSource(source: string) {
  if (source.length > MAX_COMMAND_LENGTH || isSlowToParse(source)) throwDanger('tooLarge', source);
  const invisibleCharacter = INVISIBLE_CHARACTER.exec(source)?.[0];
  if (invisibleCharacter)
    throwDanger('uncheckable', `U+${invisibleCharacter.charCodeAt(0).toString(16).padStart(4, '0').toUpperCase()}`);
  return parse(source);
}
