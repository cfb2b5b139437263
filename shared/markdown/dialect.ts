// Markdown as agents write it in a chat: markdown-it, less every rule that would drop or reinterpret characters.
import MarkdownIt, { type StateBlock, type StateInline } from 'markdown-it';

/** A list counts twice. Deeper than this, the marks of lists and quotes are text. */
const MAX_LEVEL = 10;

const AFTER_SCHEME = /:\/\/[\p{L}\p{N}](?:\\[_*~&#]|[^\s\p{C}<>[\]`"\\\u3000-\u303f\uff00-\uff65])*/uy;
/** `2*3*4`, `2**8`, globs and `__init__.py`. */
const NOT_EMPHASIS = /(?<=[a-z\d])\*(?=[a-z\d])|(?<=\d)\*\*(?=\d)|(?<=\/)(?:\*\*(?=\/)|\*(?=[./]))|__+/iy;

function matchHere(pattern: RegExp, state: StateInline) {
  pattern.lastIndex = state.pos;
  return pattern.exec(state.src)?.[0].slice(0, state.posMax - state.pos);
}

/** Leaves out the punctuation of the sentence around an address. */
function trimAddress(address: string) {
  let unopened = address.split(')').length - address.split('(').length;
  let end = address.length;
  while (/[.,;:!?'*_~\\]/.test(address.charAt(end - 1)) || (address[end - 1] === ')' && unopened-- > 0)) end--;
  return address.slice(0, end);
}

/** Only an address that names its scheme is one: README.md and main.py are file names. */
function bareAddress(state: StateInline, silent: boolean) {
  if (silent || state.src[state.pos] !== ':') return false;
  const scheme = /https?$/i.exec(state.src.slice(Math.max(0, state.pos - 5), state.pos))?.[0];
  const rest = scheme && trimAddress(matchHere(AFTER_SCHEME, state) ?? '');
  if (!scheme || !rest || !state.pending.endsWith(scheme)) return false;
  state.pending = state.pending.slice(0, -scheme.length);
  state.push('address', '', 0).content = scheme + rest.replaceAll('\\', '');
  state.pos += rest.length;
  return true;
}

function literalMarks(state: StateInline, silent: boolean) {
  const marks = matchHere(NOT_EMPHASIS, state);
  if (!marks) return false;
  if (!silent) state.pending += marks;
  state.pos += marks.length;
  return true;
}

/** markdown-it's own limit on nesting discards what lies beyond it. */
function tooDeep(state: StateBlock, line: number) {
  if (state.level < MAX_LEVEL) return false;
  state.push('paragraph_open', 'p', 1);
  const inline = state.push('inline', '', 0);
  inline.content = state.getLines(line, line + 1, state.blkIndent, false);
  inline.children = [];
  state.push('paragraph_close', 'p', -1);
  state.line = line + 1;
  return true;
}

export const dialect = new MarkdownIt().disable(['reference', 'autolink', 'entity']);
dialect.block.ruler.before('blockquote', 'too_deep', tooDeep);
dialect.inline.ruler.after('text', 'bare_address', bareAddress);
dialect.inline.ruler.before('emphasis', 'literal_marks', literalMarks);
// A destination is shown as it was typed, and only later judged fit to be a link.
dialect.validateLink = () => true;
dialect.normalizeLink = (destination) => destination;
