// The markdown parser for what agents write in a chat. It is markdown-it, without the rules that would drop or
// reinterpret characters.
import MarkdownIt, { type StateBlock, type StateInline, type Token } from 'markdown-it';
import { canOpenOrClose, isGlob, type Mark, marksIn, STYLE_BY_MARK } from './emphasis.ts';
import { escapePositionsIn, FORCE_ESCAPES_MARKER } from './escapes.ts';

export const dialect = new MarkdownIt().disable(['reference', 'autolink', 'entity', 'emphasis', 'strikethrough']);

/** The state that the inline rules below keep for one paragraph. */
class InlineState extends dialect.inline.State {
  escapes = escapePositionsIn(this.src);
  /** The opening marks that are not closed yet, each with the position of the text after it. */
  openMarks: Record<Mark, { token: Token; from: number }[]> = { '**': [], '*': [], _: [], '~~': [] };
}

/** The deepest nesting, where a quote is one level and a list is two. Deeper markers are shown as text. */
const MAX_NESTING_LEVEL = 10;

const URL_AFTER_SCHEME = /:\/\/[\p{L}\p{N}]/uy;
const ADDRESS_PART = /(?:\\[_*~&#])?[^\s\p{C}<>[\]`"\\\u3000-\u303f\uff00-\uff65]*/uy;
const REPEATED_MARK_CHARACTER = /\*+|_+|~+/y;
const URL_DESTINATION = /\(\s*<?[a-z][a-z\d+.-]+:/iy;
const FILE_DESTINATION = /\(\s*(?:<[^\n<>]+>|(?=[^\s()]*[./#][\p{L}\p{N}])[^\s\\|*+?^$()]+)(?:\)|\s+["'])/uy;

/** Lines that only look like a quotation, a list or an underline: `>= 20`, `>>> x`, `* * * * *`, `+ added` and `=`. */
const FALSE_BLOCK_START = /^[ \t]*(?:[-*] |\d+\. )??(?=>[=\d&/]|>>>|\* \* (?!\*$)|\+ |==?$)/gm;
/**
 * An invisible prefix that keeps a line such as `>= 20` from being parsed as a quote or a list. It is a Unicode
 * noncharacter, so real text never contains it.
 */
const PLAIN_LINE_GUARD = '\ufdd0';

/**
 * Keeps lines such as `>= 20` from being parsed as a quote or a list, by inserting PLAIN_LINE_GUARD before them. If the
 * input already has that character, it becomes U+FFFD, so that `withoutGuards` does not silently drop it.
 */
export const guardPlainLines = (markdown: string) =>
  markdown.replaceAll(PLAIN_LINE_GUARD, '\ufffd').replace(FALSE_BLOCK_START, `$&${PLAIN_LINE_GUARD}`);
export const withoutGuards = (text: string) =>
  text.replaceAll(PLAIN_LINE_GUARD, '').replaceAll(FORCE_ESCAPES_MARKER, '');

function matchAtPosition(pattern: RegExp, state: StateInline, position = state.pos) {
  pattern.lastIndex = position;
  return pattern.exec(state.src)?.[0].slice(0, state.posMax - position);
}

/** Advances the parser by `length` characters, and outputs `text` in their place as plain text. */
function consumeAsText(state: StateInline, silent: boolean, text: string, length = text.length) {
  if (!silent) state.pending += text;
  state.pos += length;
  return true;
}

/** Drops sentence punctuation from the end of a URL, such as the `).` in `(see https://example.com).` */
function trimAddress(address: string) {
  let extraClosingParentheses = address.split(')').length - address.split('(').length;
  let end = address.length;
  while (/[.,;:!?'*_~\\]/.test(address.charAt(end - 1)) || (address[end - 1] === ')' && extraClosingParentheses-- > 0))
    end--;
  return address.slice(0, end);
}

/** The web address at the parser's position. It may contain escapes, and ends at any other backslash. */
function readAddress(state: StateInline) {
  let end = state.pos;
  let addressPart: string | undefined;
  do {
    addressPart = matchAtPosition(ADDRESS_PART, state, end);
    end += addressPart?.length ?? 0;
  } while (addressPart && (state as InlineState).escapes.has(end));
  return state.src.slice(state.pos, end);
}

/**
 * Parses a URL in running text. It must start with http:// or https://, or else README.md and main.py would be taken
 * for domains.
 */
function bareUrlRule(state: StateInline, silent: boolean) {
  if (silent || state.src[state.pos] !== ':') return false;
  const scheme = /https?$/i.exec(state.src.slice(Math.max(0, state.pos - 5), state.pos))?.[0];
  if (!scheme || !state.pending.endsWith(scheme)) return false;
  const addressAfterScheme = matchAtPosition(URL_AFTER_SCHEME, state) && trimAddress(readAddress(state));
  if (!addressAfterScheme) return false;
  state.pending = state.pending.slice(0, -scheme.length);
  state.push('address', '', 0).content = scheme + addressAfterScheme.replaceAll('\\', '');
  state.pos += addressAfterScheme.length;
  return true;
}

function backslashRule(state: StateInline, silent: boolean) {
  if (state.src[state.pos] !== '\\') return false;
  if (!(state as InlineState).escapes.has(state.pos)) return consumeAsText(state, silent, '\\');
  return consumeAsText(state, silent, state.src.charAt(state.pos + 1), 2);
}

/** Parses `*`, `**`, `_` and `~~`. A matched pair becomes `style_on` and `style_off`; an unmatched mark stays text. */
function emphasisRule(state: StateInline, silent: boolean) {
  const markRun = matchAtPosition(REPEATED_MARK_CHARACTER, state);
  if (!markRun) return false;
  const marks = marksIn(markRun);
  if (silent || !marks.length) return consumeAsText(state, silent, markRun);
  for (const mark of marks) {
    const { opens, closes } = canOpenOrClose(mark, state.src, state.pos);
    const openMarks = (state as InlineState).openMarks[mark];
    const opener = openMarks.at(-1);
    const token = Object.assign(state.push('mark', '', 0), { content: mark, info: STYLE_BY_MARK[mark] });
    if (closes && opener && !isGlob(state.src.slice(opener.from, state.pos))) {
      opener.token.type = 'style_on';
      token.type = 'style_off';
      openMarks.pop();
    } else if (opens) openMarks.push({ token, from: state.pos + markRun.length });
  }
  state.pos += markRun.length;
  return true;
}

/**
 * Keeps a bracket as text unless it starts a link to an address or a file. `handlers[i](x)` and `[a-z](foo|bar)` are
 * not links.
 */
function plainBracketRule(state: StateInline, silent: boolean) {
  const bracket = matchAtPosition(/!?\[/y, state);
  if (!bracket) return false;
  const labelEnd = state.md.helpers.parseLinkLabel(state, state.pos + bracket.length - 1);
  const isLabelFollowedBy = (pattern: RegExp) => labelEnd >= 0 && matchAtPosition(pattern, state, labelEnd + 1);
  const isArrayIndex = /[\w)\]\\]/.test(state.src.charAt(state.pos - 1));
  if (isLabelFollowedBy(URL_DESTINATION) || (!isArrayIndex && isLabelFollowedBy(FILE_DESTINATION))) return false;
  return consumeAsText(state, silent, bracket.charAt(0));
}

/** Turns a line that is nested too deeply into a paragraph. markdown-it's own nesting limit would discard the line. */
function tooDeepRule(state: StateBlock, line: number) {
  if (state.level < MAX_NESTING_LEVEL) return false;
  state.push('paragraph_open', 'p', 1);
  const inlineToken = state.push('inline', '', 0);
  inlineToken.content = state.getLines(line, line + 1, state.blkIndent, false);
  inlineToken.children = [];
  state.push('paragraph_close', 'p', -1);
  state.line = line + 1;
  return true;
}

dialect.block.ruler.before('blockquote', 'too_deep', tooDeepRule);
dialect.inline.State = InlineState;
dialect.inline.ruler.after('text', 'bare_address', bareUrlRule);
dialect.inline.ruler.at('escape', backslashRule);
dialect.inline.ruler.before('link', 'marks', emphasisRule);
dialect.inline.ruler.before('link', 'plain_bracket', plainBracketRule);

// A link's destination is kept as it was typed. parse.ts decides whether it can be clicked.
const { parseLinkDestination } = dialect.helpers;
dialect.helpers.parseLinkDestination = (text, start, end) => {
  const destinationResult = parseLinkDestination(text, start, end);
  return { ...destinationResult, str: text.slice(start, destinationResult.pos).replace(/^<(.*)>$/, '$1') };
};
dialect.validateLink = () => true;
dialect.normalizeLink = (destination) => destination;
