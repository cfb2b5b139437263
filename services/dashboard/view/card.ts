// A card's markdown as a page shows it. No address in it becomes a link.
import { html } from 'hono/html';
import { parse } from '../../../shared/markdown/parse.ts';
import type { Block, Span } from '../../../shared/markdown/tree.ts';
import type { Content } from './page.ts';

/** Inside a hunk, a line that starts with --- or +++ is a change like any other. */
function diff(text: string) {
  const lines = text.split('\n');
  const opensFile = (at: number) =>
    lines[at]?.startsWith('--- ') && lines[at + 1]?.startsWith('+++ ') && lines[at + 2]?.startsWith('@@');
  function kindOf(line: string, at: number) {
    if (opensFile(at) || opensFile(at - 1)) return 'file';
    return { '+': 'added', '-': 'removed', '@': 'hunk', ' ': '' }[line.charAt(0)] ?? 'file';
  }
  return lines.map((line, at) => html`<span class="${kindOf(line, at)}">${line}\n</span>`);
}

function span({ text, code, bold }: Span) {
  if (code) return html`<code>${text}</code>`;
  return bold ? html`<strong>${text}</strong>` : text;
}

function block(given: Block): Content {
  switch (given.type) {
    case 'paragraph':
    case 'heading':
      return html`<p>${given.spans.map(span)}</p>`;
    case 'code':
      return given.language === 'diff'
        ? html`<pre class="diff">${diff(given.text)}</pre>`
        : html`<pre>${given.text}</pre>`;
    case 'quote':
      return html`<blockquote>${given.blocks.map(block)}</blockquote>`;
    case 'list':
      return html`<ul>${given.items.map((item) => html`<li>${item.number && `${item.number}. `}${item.blocks.map(block)}</li>`)}</ul>`;
    case 'table':
      return [given.header, ...given.rows].map((row) => html`<p>${row.map((cell) => [cell.map(span), ' │ '])}</p>`);
    case 'rule':
      return html`<hr>`;
  }
}

/** The mark tells a card from an agent's words in a chat. Here there are only cards. */
export const drawShown = (markdown: string) =>
  html`<div class="shown">${parse(markdown.replace(/^🔐 /, '')).map(block)}</div>`;

export const drawSummary = (markdown: string) =>
  parse(markdown).map((part) => ('spans' in part ? [part.spans.map(span), ' '] : block(part)));
