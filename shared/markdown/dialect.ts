// Markdown as agents write it in a chat: markdown-it, without the rules that would drop or reinterpret characters.
import MarkdownIt, { type StateBlock, type StateInline, type Token } from 'markdown-it';
import { isGlob, type Mark, marksIn, rolesOf, STYLE_OF } from './emphasis.ts';
import { escapesIn, STRICT_LINE } from './escapes.ts';

export const dialect = new MarkdownIt().disable(['reference', 'autolink', 'entity', 'emphasis', 'strikethrough']);

/** The state that the inline rules below keep for one paragraph. */
class Inline extends dialect.inline.State {
  escapes = escapesIn(this.src);
  /** The opening marks that are not closed yet, each with the position of the text after it. */
  opened: Record<Mark, { token: Token; from: number }[]> = { '**': [], '*': [], _: [], '~~': [] };
}

/** The deepest nesting, where a quote is one level and a list is two. Deeper markers are shown as text. */
const MAX_LEVEL = 10;

const AFTER_SCHEME = /:\/\/[\p{L}\p{N}]/uy;
const ADDRESS_PART = /(?:\\[_*~&#])?[^\s\p{C}<>[\]`"\\\u3000-\u303f\uff00-\uff65]*/uy;
const RUN_OF_MARKS = /\*+|_+|~+/y;
const TO_ADDRESS = /\(\s*<?[a-z][a-z\d+.-]+:/iy;
const TO_FILE = /\(\s*(?:<[^\n<>]+>|(?=[^\s()]*[./#][\p{L}\p{N}])[^\s\\|*+?^$()]+)(?:\)|\s+["'])/uy;

/** Lines that only look like a quotation, a list or an underline: `>= 20`, `>>> x`, `* * * * *`, `+ added` and `=`. */
const LOOKS_LIKE_BLOCK = /^[ \t]*(?:[-*] |\d+\. )??(?=>[=\d&/]|>>>|\* \* (?!\*$)|\+ |==?$)/gm;
/**
 * Inserted before a line that only looks like a block, to keep it text. It is a Unicode noncharacter, so real text
 * never has it.
 */
const PLAIN_LINE = '\ufdd0';

/**
 * Inserts PLAIN_LINE where needed. One that is already in the input is replaced first, or `withoutGuards` would hide
 * it.
 */
export const guardLines = (markdown: string) =>
  markdown.replaceAll(PLAIN_LINE, '\ufffd').replace(LOOKS_LIKE_BLOCK, `$&${PLAIN_LINE}`);
export const withoutGuards = (text: string) => text.replaceAll(PLAIN_LINE, '').replaceAll(STRICT_LINE, '');

function matchHere(pattern: RegExp, state: StateInline, at = state.pos) {
  pattern.lastIndex = at;
  return pattern.exec(state.src)?.[0].slice(0, state.posMax - at);
}

/** Consumes `length` characters, and shows `text` for them. */
function showText(state: StateInline, silent: boolean, text: string, length = text.length) {
  if (!silent) state.pending += text;
  state.pos += length;
  return true;
}

/** Leaves out the punctuation of the sentence around an address. */
function trimAddress(address: string) {
  let unopened = address.split(')').length - address.split('(').length;
  let end = address.length;
  while (/[.,;:!?'*_~\\]/.test(address.charAt(end - 1)) || (address[end - 1] === ')' && unopened-- > 0)) end--;
  return address.slice(0, end);
}

/** The web address at the parser's position. It may contain escapes, and ends at any other backslash. */
function addressAt(state: StateInline) {
  let end = state.pos;
  let part: string | undefined;
  do {
    part = matchHere(ADDRESS_PART, state, end);
    end += part?.length ?? 0;
  } while (part && (state as Inline).escapes.has(end));
  return state.src.slice(state.pos, end);
}

/** Recognises a web address only by its scheme, because README.md and main.py are file names. */
function bareAddress(state: StateInline, silent: boolean) {
  if (silent || state.src[state.pos] !== ':') return false;
  const scheme = /https?$/i.exec(state.src.slice(Math.max(0, state.pos - 5), state.pos))?.[0];
  if (!scheme || !state.pending.endsWith(scheme)) return false;
  const rest = matchHere(AFTER_SCHEME, state) && trimAddress(addressAt(state));
  if (!rest) return false;
  state.pending = state.pending.slice(0, -scheme.length);
  state.push('address', '', 0).content = scheme + rest.replaceAll('\\', '');
  state.pos += rest.length;
  return true;
}

function backslash(state: StateInline, silent: boolean) {
  if (state.src[state.pos] !== '\\') return false;
  if (!(state as Inline).escapes.has(state.pos)) return showText(state, silent, '\\');
  return showText(state, silent, state.src.charAt(state.pos + 1), 2);
}

/** A mark is text until it is closed. The pair then becomes `style_on` and `style_off`, which need not nest. */
function emphasis(state: StateInline, silent: boolean) {
  const run = matchHere(RUN_OF_MARKS, state);
  if (!run) return false;
  const marks = marksIn(run);
  if (silent || !marks.length) return showText(state, silent, run);
  for (const mark of marks) {
    const { opens, closes } = rolesOf(mark, state.src, state.pos);
    const opened = (state as Inline).opened[mark];
    const opener = opened.at(-1);
    const token = Object.assign(state.push('mark', '', 0), { content: mark, info: STYLE_OF[mark] });
    if (closes && opener && !isGlob(state.src.slice(opener.from, state.pos))) {
      opener.token.type = 'style_on';
      token.type = 'style_off';
      opened.pop();
    } else if (opens) opened.push({ token, from: state.pos + run.length });
  }
  state.pos += run.length;
  return true;
}

/**
 * Keeps a bracket as text unless it starts a link to an address or a file. `handlers[i](x)` and `[a-z](foo|bar)` are
 * not links.
 */
function plainBracket(state: StateInline, silent: boolean) {
  const bracket = matchHere(/!?\[/y, state);
  if (!bracket) return false;
  const labelEnd = state.md.helpers.parseLinkLabel(state, state.pos + bracket.length - 1);
  const leads = (pattern: RegExp) => labelEnd >= 0 && matchHere(pattern, state, labelEnd + 1);
  const isIndex = /[\w)\]\\]/.test(state.src.charAt(state.pos - 1));
  if (leads(TO_ADDRESS) || (!isIndex && leads(TO_FILE))) return false;
  return showText(state, silent, bracket.charAt(0));
}

/** Makes a line that is nested too deeply a paragraph. markdown-it's own limit would discard it. */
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

dialect.block.ruler.before('blockquote', 'too_deep', tooDeep);
dialect.inline.State = Inline;
dialect.inline.ruler.after('text', 'bare_address', bareAddress);
dialect.inline.ruler.at('escape', backslash);
dialect.inline.ruler.before('link', 'marks', emphasis);
dialect.inline.ruler.before('link', 'plain_bracket', plainBracket);

// A link's destination is kept as it was typed. parse.ts decides whether it can be clicked.
const { parseLinkDestination } = dialect.helpers;
dialect.helpers.parseLinkDestination = (text, start, end) => {
  const found = parseLinkDestination(text, start, end);
  return { ...found, str: text.slice(start, found.pos).replace(/^<(.*)>$/, '$1') };
};
dialect.validateLink = () => true;
dialect.normalizeLink = (destination) => destination;
