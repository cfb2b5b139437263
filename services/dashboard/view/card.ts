// Draws a card's markdown as HTML. URLs are not made into links, since an agent wrote them and they may be unsafe.
import { html } from 'hono/html';
import { parse } from '../../../shared/markdown/parse.ts';
import type { Block, Span } from '../../../shared/markdown/tree.ts';
import type { Content } from './page.ts';

/**
 * Colours a diff. A changed line can also start with --- or +++, so such a pair of lines counts as a file header only
 * if an @@ line follows it.
 */
export function drawDiff(text: string) {
  const lines = text.split('\n');
  const isFileHeader = (index: number) =>
    lines[index]?.startsWith('--- ') && lines[index + 1]?.startsWith('+++ ') && lines[index + 2]?.startsWith('@@');
  function cssClassOf(line: string, index: number) {
    if (isFileHeader(index) || isFileHeader(index - 1)) return 'file';
    return { '+': 'added', '-': 'removed', '@': 'hunk', ' ': '' }[line.charAt(0)] ?? 'file';
  }
  return html`<pre class="diff">${lines.map((line, index) => html`<span class="${cssClassOf(line, index)}">${line}\n</span>`)}</pre>`;
}

function drawSpan({ text, code, bold }: Span) {
  if (code) return html`<code>${text}</code>`;
  return bold ? html`<strong>${text}</strong>` : text;
}

function drawBlock(node: Block): Content {
  switch (node.type) {
    case 'paragraph':
    case 'heading':
      return html`<p>${node.spans.map(drawSpan)}</p>`;
    case 'code':
      return node.language === 'diff' ? drawDiff(node.text) : html`<pre>${node.text}</pre>`;
    case 'quote':
      return html`<blockquote>${node.blocks.map(drawBlock)}</blockquote>`;
    case 'list':
      return html`<ul>${node.items.map((item) => html`<li>${item.number && `${item.number}. `}${item.blocks.map(drawBlock)}</li>`)}</ul>`;
    case 'table':
      return [node.header, ...node.rows].map((row) => html`<p>${row.map((cell) => [cell.map(drawSpan), ' │ '])}</p>`);
    case 'rule':
      return html`<hr>`;
  }
}

/** Draws a card's text without its leading 🔐. That emoji only serves to tell cards from agent messages in a chat. */
export const drawCardText = (markdown: string) =>
  html`<div class="shown">${parse(markdown.replace(/^🔐 /, '')).map(drawBlock)}</div>`;

export const drawInlineMarkdown = (markdown: string) =>
  parse(markdown).map((part) => ('spans' in part ? [part.spans.map(drawSpan), ' '] : drawBlock(part)));
