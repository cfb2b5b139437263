// Parses a command, after a quick refusal of what would be slow to parse or misleading to read.
import { parse } from 'unbash';
import { doubt } from './doubt.ts';

const LONGEST_COMMAND = 128 * 1024;
/** The parser reads the text again for each level of substitution, and a line again for each here-document on it. */
const MOST_REREADING = 2 * LONGEST_COMMAND;
const MOST_DOCUMENTS_ON_A_LINE = 64;
const INVISIBLE = /[^\P{Cc}\t\n]|\p{Bidi_Control}/u;

function isSlowToParse(source: string) {
  const open: boolean[] = [];
  let depth = 0;
  let documents = 0;
  for (const [mark] of source.matchAll(/[$<>]?\(|\)|<<|\n/g)) {
    if (mark === '\n') documents = 0;
    else if (mark === '<<') documents++;
    else if (mark === ')') depth -= Number(open.pop() ?? 0);
    else {
      open.push(mark !== '(');
      depth += mark.length - 1;
    }
    if (depth * source.length > MOST_REREADING || documents > MOST_DOCUMENTS_ON_A_LINE) return true;
  }
  return false;
}

export function parseSource(source: string) {
  if (source.length > LONGEST_COMMAND || isSlowToParse(source)) doubt('large', source);
  const hidden = INVISIBLE.exec(source)?.[0];
  if (hidden) doubt('syntax', `U+${hidden.charCodeAt(0).toString(16).padStart(4, '0').toUpperCase()}`);
  return parse(source);
}
