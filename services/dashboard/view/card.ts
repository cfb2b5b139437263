// Draws a card's markdown as HTML. URLs stay plain text, since an agent wrote them.
import { html } from 'hono/html';
import { parse } from '../../../shared/markdown/parse.ts';
import type { Block, Span } from '../../../shared/markdown/tree.ts';
import type { Content } from './page.ts';

/** Colours a diff. A changed line may also start with --- or +++, so a file header counts only if a hunk follows it. */
function diff(text: string) {
  const lines = text.split('\n');
  const isFileHeader = (at: number) =>
    lines[at]?.startsWith('--- ') && lines[at + 1]?.startsWith('+++ ') && lines[at + 2]?.startsWith('@@');
  function kindOf(line: string, at: number) {
    if (isFileHeader(at) || isFileHeader(at - 1)) return 'file';
    return { '+': 'added', '-': 'removed', '@': 'hunk', ' ': '' }[line.charAt(0)] ?? 'file';
  }
  return lines.map((line, at) => html`<span class="${kindOf(line, at)}">${line}\n</span>`);
}

function span({ text, code, bold }: Span) {
  if (code) return html`<code>${text}</code>`;
  return bold ? html`<strong>${text}</strong>` : text;
}

function block(node: Block): Content {
  switch (node.type) {
    case 'paragraph':
    case 'heading':
      return html`<p>${node.spans.map(span)}</p>`;
    case 'code':
      return node.language === 'diff'
        ? html`<pre class="diff">${diff(node.text)}</pre>`
        : html`<pre>${node.text}</pre>`;
    case 'quote':
      return html`<blockquote>${node.blocks.map(block)}</blockquote>`;
    case 'list':
      return html`<ul>${node.items.map((item) => html`<li>${item.number && `${item.number}. `}${item.blocks.map(block)}</li>`)}</ul>`;
    case 'table':
      return [node.header, ...node.rows].map((row) => html`<p>${row.map((cell) => [cell.map(span), ' │ '])}</p>`);
    case 'rule':
      return html`<hr>`;
  }
}

/** Drops the leading 🔐, which is needed only in a chat, to tell a card from an agent's message. */
export const drawCardText = (markdown: string) =>
  html`<div class="shown">${parse(markdown.replace(/^🔐 /, '')).map(block)}</div>`;

export const drawSummary = (markdown: string) =>
  parse(markdown).map((part) => ('spans' in part ? [part.spans.map(span), ' '] : block(part)));
