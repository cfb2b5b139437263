// Parses markdown into the block tree. HTML stays text, an image becomes its address, and no text is dropped.
import type { Token } from 'markdown-it';
import { dialect, guardLines, withoutGuards } from './dialect.ts';
import { type Alignment, type Block, type Item, type Row, type Span, textOf } from './tree.ts';

interface Node {
  token: Token;
  children: Node[];
}
type Style = Omit<Span, 'text'>;

function nest(tokens: Token[]) {
  const top: Node[] = [];
  const open = [top];
  for (const token of tokens) {
    if (token.nesting < 0) {
      open.pop();
      continue;
    }
    const node = { token, children: [] };
    open.at(-1)?.push(node);
    if (token.nesting > 0) open.push(node.children);
  }
  return top;
}

const isWebAddress = (text: string) => /^https?:\/\/[^\s\p{C}]+$/iu.test(text) && URL.canParse(text);
const address = (text: string, style: Style): Span => ({ ...style, text, ...(isWebAddress(text) && { link: true }) });

/** What follows a link's label, so that the reader sees where it goes. */
function destination(token: Token, label: Span[], style: Style): Span[] {
  const target = String(token.attrGet('href') ?? token.attrGet('src') ?? '');
  const title = token.attrGet('title') ? ` "${token.attrGet('title')}"` : '';
  const shown = textOf(label);
  if (!title && (!target || target === shown)) return [];
  return [{ ...style, text: shown ? ' (' : '(' }, address(target, style), { ...style, text: `${title})` }];
}

function toSpans(tokens: Token[], outer: Style = {}) {
  const spans: Span[] = [];
  /** How many pairs of marks are open, for each style. */
  const depths: Record<string, number> = {};
  let style = outer;
  let link: { token: Token; from: number } | undefined;
  for (const token of tokens) {
    if (token.type === 'style_on' || token.type === 'style_off') {
      depths[token.info] = (depths[token.info] ?? 0) + (token.type === 'style_on' ? 1 : -1);
      const open = Object.keys(depths).filter((name) => depths[name]);
      style = { ...outer, ...Object.fromEntries(open.map((name) => [name, true])) };
    } else if (token.type === 'link_open') link = { token, from: spans.length };
    else if (token.type === 'link_close' && link) spans.push(...destination(link.token, spans.slice(link.from), style));
    else if (token.type === 'image') {
      const label = toSpans(token.children ?? [], style);
      for (const span of [...label, ...destination(token, label, style)]) spans.push(span);
    } else if (token.type === 'address') spans.push(address(token.content, style));
    else if (token.type === 'code_inline') spans.push({ ...style, text: token.content, code: true });
    else spans.push({ ...style, text: token.type.endsWith('break') ? '\n' : token.content });
  }
  return joinAlike(spans.map((span) => ({ ...span, text: withoutGuards(span.text) })));
}

function joinAlike(spans: Span[]) {
  const joined: Span[] = [];
  for (const span of spans) {
    const last = joined.at(-1);
    const alike = (['bold', 'italic', 'strike', 'code', 'link'] as const).every((key) => last?.[key] === span[key]);
    if (last && alike && !span.link) last.text += span.text;
    else if (span.text) joined.push(span);
  }
  return joined;
}

const spansIn = ({ children }: Node) => toSpans(children[0]?.token.children ?? []);

/**
 * Splits a row that has too many cells because its text holds pipes. Pipes in code are skipped first, then those
 * without spaces.
 */
function cellsIn(line: string, count: number) {
  const row = line.trimEnd().replace(/^[\s>]*\||(?<!\\)\|$/g, '');
  const pipes = [...row.matchAll(/(?<!\\)\|/g)].map(({ index }) => index);
  if (pipes.length < count) return undefined;
  const masked = row.replace(/`[^`]*`/g, (code) => '`'.repeat(code.length));
  const outsideCode = pipes.filter((at) => masked[at] === '|');
  const spaced = outsideCode.filter((at) => row[at - 1] === ' ' && row[at + 1] === ' ');
  const dividers = [spaced, outsideCode].find((some) => some.length >= count - 1) ?? outsideCode;
  const starts = [-1, ...dividers.slice(0, count - 1)];
  return Array.from({ length: count }, (_, cell) => row.slice((starts[cell] ?? row.length) + 1, starts[cell + 1]));
}

/** markdown-it discards the cells past the header's width, so such a row is divided again. */
function toRow({ token, children }: Node, lines: string[]): Row {
  const cells = cellsIn(lines[token.map?.[0] ?? -1] ?? '', children.length);
  if (!cells) return children.map(spansIn);
  return cells.map((cell) => toSpans(dialect.parseInline(cell.trim().replaceAll('\\|', '|'), {})[0]?.children ?? []));
}

function toTable({ children: [head, body] }: Node, lines: string[]): Block {
  const titles = head?.children[0]?.children ?? [];
  return {
    type: 'table',
    header: titles.map(spansIn),
    rows: body?.children.map((row) => toRow(row, lines)) ?? [],
    align: titles.map(({ token }) => String(token.attrGet('style') ?? ':left').split(':')[1] as Alignment),
  };
}

/** Items keep the numbers that were typed, except that `1. 1. 1.` counts up. */
function toItems({ children }: Node, lines: string[]) {
  const first = children[0]?.token.info;
  return children.map(({ token: { info }, children: content }, index): Item => {
    const blocks = toBlocks(content, lines);
    return info ? { number: Number(info) + (info === first ? index : 0), blocks } : { blocks };
  });
}

function toCode({ info, content }: Token): Block {
  const label = info.trim();
  const isLanguage = /^[\w+#.-]{0,24}$/.test(label) && (content !== '' || !label);
  const text = isLanguage ? content : `${label}\n${content}`;
  return { type: 'code', language: isLanguage ? label : '', text: withoutGuards(text).replace(/\n$/, '') };
}

function toBlocks(nodes: Node[], lines: string[]): Block[] {
  return nodes.map((node): Block => {
    switch (node.token.type) {
      case 'heading_open':
        return { type: 'heading', level: Number(node.token.tag[1]), spans: spansIn(node) };
      case 'fence':
      case 'code_block':
        return toCode(node.token);
      case 'blockquote_open':
        return { type: 'quote', blocks: toBlocks(node.children, lines) };
      case 'bullet_list_open':
      case 'ordered_list_open':
        return { type: 'list', items: toItems(node, lines) };
      case 'table_open':
        return toTable(node, lines);
      case 'hr':
        return { type: 'rule' };
      default:
        return { type: 'paragraph', spans: spansIn(node) };
    }
  });
}

export function parse(markdown: string) {
  // Chat apps refuse a message that has a lone surrogate.
  const source = guardLines(markdown.replace(/\p{Surrogate}/gu, '\ufffd'));
  return toBlocks(nest(dialect.parse(source, {})), source.split(/\r\n?|\n/));
}
