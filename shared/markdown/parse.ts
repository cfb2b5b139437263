// Markdown to the block tree. HTML stays text, an image is only its address, and no text is dropped.
import type { Token } from 'markdown-it';
import { dialect } from './dialect.ts';
import { type Alignment, type Block, type Item, type Row, type Span, textOf } from './tree.ts';

interface Node {
  token: Token;
  children: Node[];
}
type Style = Omit<Span, 'text'>;

const STYLES: Record<string, Style> = {
  strong_open: { bold: true },
  em_open: { italic: true },
  s_open: { strike: true },
};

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

/** A loop with a stack of styles, because emphasis can nest deeper than calls can. */
function toSpans(tokens: Token[], outer: Style = {}) {
  const spans: Span[] = [];
  const open: { token: Token; style: Style; from: number }[] = [];
  for (const token of tokens) {
    const style = open.at(-1)?.style ?? outer;
    if (token.nesting > 0) open.push({ token, style: { ...style, ...STYLES[token.type] }, from: spans.length });
    else if (token.nesting < 0) {
      const closed = open.pop();
      if (closed?.token.type === 'link_open') spans.push(...destination(closed.token, spans.slice(closed.from), style));
    } else if (token.type === 'image') {
      const label = toSpans(token.children ?? [], style);
      for (const span of [...label, ...destination(token, label, style)]) spans.push(span);
    } else if (token.type === 'address') spans.push(address(token.content, style));
    else if (token.type === 'code_inline') spans.push({ ...style, text: token.content, code: true });
    else spans.push({ ...style, text: token.type.endsWith('break') ? '\n' : token.content });
  }
  return joinAlike(spans);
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

/** A table discards the cells past its header's width, as when code in a cell has a pipe. They join the last cell. */
function toRow(row: Node, lines: string[]): Row {
  const cells = row.children.map(spansIn);
  const line = lines[row.token.map?.[0] ?? -1] ?? '';
  const typed = line
    .trimEnd()
    .replace(/^[\s>]*\||(?<!\\)\|$/g, '')
    .split(/(?<!\\)\|/);
  if (typed.length <= cells.length) return cells;
  const [last] = dialect.parseInline(
    typed
      .slice(cells.length - 1)
      .join('|')
      .trim(),
    {},
  );
  return cells.with(-1, toSpans(last?.children ?? []));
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

/** Numbers stay as typed, except in a list that repeats its first. */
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
  return { type: 'code', language: isLanguage ? label : '', text: text.replace(/\n$/, '') };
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
  // A platform refuses half a character.
  const source = markdown.replace(/\p{Surrogate}/gu, '\ufffd');
  return toBlocks(nest(dialect.parse(source, {})), source.split(/\r\n?|\n/));
}
