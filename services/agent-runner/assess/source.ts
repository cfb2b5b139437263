// Parses a shell command. First it refuses one that would be slow to parse, or that has invisible characters.
import { parse } from 'unbash';
import { throwHighRisk } from './high-risk.ts';

const MAX_COMMAND_LENGTH = 128 * 1024;
/** The parser rescans the text for each level of nested substitution, so this limits depth times length. */
const MAX_RESCANNED_CHARS = 2 * MAX_COMMAND_LENGTH;
/** The parser rescans a line for each here-document that starts on it. */
const MAX_HEREDOCS_PER_LINE = 64;
const INVISIBLE = /[^\P{Cc}\t\n]|\p{Bidi_Control}/u;

function isSlowToParse(source: string) {
  // For each open parenthesis, whether it starts a substitution.
  const openParentheses: boolean[] = [];
  let depth = 0;
  let heredocs = 0;
  for (const [token] of source.matchAll(/[$<>]?\(|\)|<<|\n/g)) {
    if (token === '\n') heredocs = 0;
    else if (token === '<<') heredocs++;
    else if (token === ')') depth -= Number(openParentheses.pop() ?? 0);
    else {
      openParentheses.push(token !== '(');
      depth += token.length - 1;
    }
    if (depth * source.length > MAX_RESCANNED_CHARS || heredocs > MAX_HEREDOCS_PER_LINE) return true;
  }
  return false;
}

export function parseSource(source: string) {
  if (source.length > MAX_COMMAND_LENGTH || isSlowToParse(source)) throwHighRisk('tooLarge', source);
  const invisible = INVISIBLE.exec(source)?.[0];
  if (invisible)
    throwHighRisk('unsupportedSyntax', `U+${invisible.charCodeAt(0).toString(16).padStart(4, '0').toUpperCase()}`);
  return parse(source);
}
