// Parses markdown into the block tree. HTML stays text, an image becomes its address, and no text is dropped.
import type { Token } from 'markdown-it';
import { dialect, guardPlainLines, withoutGuards } from './dialect.ts';
import { type Alignment, type Block, type Item, type Row, type Span, textOf } from './tree.ts';

interface TokenNode {
  token: Token;
  children: TokenNode[];
}
type Style = Omit<Span, 'text'>;

function nestTokens(tokens: Token[]) {
  const rootNodes: TokenNode[] = [];
  const openChildLists = [rootNodes];
  for (const token of tokens) {
    if (token.nesting < 0) {
      openChildLists.pop();
      continue;
    }
    const node = { token, children: [] };
    openChildLists.at(-1)?.push(node);
    if (token.nesting > 0) openChildLists.push(node.children);
  }
  return rootNodes;
}

const isWebAddress = (text: string) => /^https?:\/\/[^\s\p{C}]+$/iu.test(text) && URL.canParse(text);
const addressSpan = (text: string, style: Style): Span => ({
  ...style,
  text,
  ...(isWebAddress(text) && { link: true }),
});

/** The spans that show a link's URL after its label, as ` (https://…)`, so that the reader sees where it goes. */
function destinationSpans(token: Token, label: Span[], style: Style): Span[] {
  const linkTarget = String(token.attrGet('href') ?? token.attrGet('src') ?? '');
  const title = token.attrGet('title') ? ` "${token.attrGet('title')}"` : '';
  const labelText = textOf(label);
  if (!title && (!linkTarget || linkTarget === labelText)) return [];
  return [{ ...style, text: labelText ? ' (' : '(' }, addressSpan(linkTarget, style), { ...style, text: `${title})` }];
}

function toSpans(tokens: Token[], outerStyle: Style = {}) {
  const spans: Span[] = [];
  /** Counts the open emphasis markers of each style, such as bold. A style applies while its count is above 0. */
  const openMarksByStyle: Record<string, number> = {};
  let style = outerStyle;
  let openLink: { token: Token; from: number } | undefined;
  for (const token of tokens) {
    if (token.type === 'style_on' || token.type === 'style_off') {
      openMarksByStyle[token.info] = (openMarksByStyle[token.info] ?? 0) + (token.type === 'style_on' ? 1 : -1);
      const openStyles = Object.keys(openMarksByStyle).filter((name) => openMarksByStyle[name]);
      style = { ...outerStyle, ...Object.fromEntries(openStyles.map((name) => [name, true])) };
    } else if (token.type === 'link_open') openLink = { token, from: spans.length };
    else if (token.type === 'link_close' && openLink)
      spans.push(...destinationSpans(openLink.token, spans.slice(openLink.from), style));
    else if (token.type === 'image') {
      const labelSpans = toSpans(token.children ?? [], style);
      for (const span of [...labelSpans, ...destinationSpans(token, labelSpans, style)]) spans.push(span);
    } else if (token.type === 'address') spans.push(addressSpan(token.content, style));
    else if (token.type === 'code_inline') spans.push({ ...style, text: token.content, code: true });
    else spans.push({ ...style, text: token.type.endsWith('break') ? '\n' : token.content });
  }
  return mergeSameStyleSpans(spans.map((span) => ({ ...span, text: withoutGuards(span.text) })));
}

function mergeSameStyleSpans(spans: Span[]) {
  const mergedSpans: Span[] = [];
  for (const span of spans) {
    const previousSpan = mergedSpans.at(-1);
    const hasSameStyle = (['bold', 'italic', 'strike', 'code', 'link'] as const).every(
      (key) => previousSpan?.[key] === span[key],
    );
    if (previousSpan && hasSameStyle && !span.link) previousSpan.text += span.text;
    else if (span.text) mergedSpans.push(span);
  }
  return mergedSpans;
}

const spansIn = ({ children }: TokenNode) => toSpans(children[0]?.token.children ?? []);

/**
 * Splits a table row that has extra `|` characters in its text into `columnCount` cells. It prefers pipes outside code
 * with a space on each side. Returns undefined if the row has no extra pipes.
 */
function splitOverfullRow(line: string, columnCount: number) {
  const row = line.trimEnd().replace(/^[\s>]*\||(?<!\\)\|$/g, '');
  const pipePositions = [...row.matchAll(/(?<!\\)\|/g)].map(({ index }) => index);
  if (pipePositions.length < columnCount) return undefined;
  const rowWithCodeMasked = row.replace(/`[^`]*`/g, (code) => '`'.repeat(code.length));
  const pipesOutsideCode = pipePositions.filter((position) => rowWithCodeMasked[position] === '|');
  const spacedPipes = pipesOutsideCode.filter((position) => row[position - 1] === ' ' && row[position + 1] === ' ');
  const dividerPositions =
    [spacedPipes, pipesOutsideCode].find((positions) => positions.length >= columnCount - 1) ?? pipesOutsideCode;
  const cellStarts = [-1, ...dividerPositions.slice(0, columnCount - 1)];
  return Array.from({ length: columnCount }, (_, cell) =>
    row.slice((cellStarts[cell] ?? row.length) + 1, cellStarts[cell + 1]),
  );
}

/** Converts a table row. A row with more cells than the header is split again, as markdown-it drops the extra cells. */
function toRow({ token, children }: TokenNode, lines: string[]): Row {
  const cells = splitOverfullRow(lines[token.map?.[0] ?? -1] ?? '', children.length);
  if (!cells) return children.map(spansIn);
  return cells.map((cell) => toSpans(dialect.parseInline(cell.trim().replaceAll('\\|', '|'), {})[0]?.children ?? []));
}

function toTable({ children: [head, body] }: TokenNode, lines: string[]): Block {
  const headerCells = head?.children[0]?.children ?? [];
  return {
    type: 'table',
    header: headerCells.map(spansIn),
    rows: body?.children.map((row) => toRow(row, lines)) ?? [],
    align: headerCells.map(({ token }) => String(token.attrGet('style') ?? ':left').split(':')[1] as Alignment),
  };
}

/** Converts a list's items. They keep the numbers that were typed, except that `1. 1. 1.` becomes `1. 2. 3.`. */
function toListItems({ children }: TokenNode, lines: string[]) {
  const firstNumber = children[0]?.token.info;
  return children.map(({ token: { info }, children: content }, index): Item => {
    const blocks = toBlocks(content, lines);
    return info ? { number: Number(info) + (info === firstNumber ? index : 0), blocks } : { blocks };
  });
}

function toCodeBlock({ info, content }: Token): Block {
  const infoString = info.trim();
  const isLanguage = /^[\w+#.-]{0,24}$/.test(infoString) && (content !== '' || !infoString);
  const text = isLanguage ? content : `${infoString}\n${content}`;
  return { type: 'code', language: isLanguage ? infoString : '', text: withoutGuards(text).replace(/\n$/, '') };
}

function toBlocks(nodes: TokenNode[], lines: string[]): Block[] {
  return nodes.map((node): Block => {
    switch (node.token.type) {
      case 'heading_open':
        return { type: 'heading', level: Number(node.token.tag[1]), spans: spansIn(node) };
      case 'fence':
      case 'code_block':
        return toCodeBlock(node.token);
      case 'blockquote_open':
        return { type: 'quote', blocks: toBlocks(node.children, lines) };
      case 'bullet_list_open':
      case 'ordered_list_open':
        return { type: 'list', items: toListItems(node, lines) };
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
  const source = guardPlainLines(markdown.replace(/\p{Surrogate}/gu, '\ufffd'));
  return toBlocks(nestTokens(dialect.parse(source, {})), source.split(/\r\n?|\n/));
}
