// Draws a card's markdown as HTML. URLs are not made into links, since an agent wrote them and they may be unsafe.
import { html } from 'hono/html';
import type { Language } from '../base/catalogue.ts';
import { parse } from '../markdown/parse.ts';
import type { Block, Span } from '../markdown/tree.ts';
import { drawDiff } from './diff/draw.ts';
import type { Content } from './html.ts';

function drawSpan({ text, code, bold }: Span) {
  if (code) return html`<code>${text}</code>`;
  return bold ? html`<strong>${text}</strong>` : text;
}

function drawBlock(node: Block, language: Language): Content {
  switch (node.type) {
    case 'paragraph':
    case 'heading':
      return html`<p>${node.spans.map(drawSpan)}</p>`;
    case 'code':
      return node.language === 'diff' ? drawDiff(node.text, language) : html`<pre>${node.text}</pre>`;
    case 'quote':
      return html`<blockquote>${drawBlocks(node.blocks, language)}</blockquote>`;
    case 'list':
      return html`<ul>${node.items.map((item) => html`<li class="${item.number ? 'numbered' : 'bullet'}">${item.number && `${item.number}. `}${drawBlocks(item.blocks, language)}</li>`)}</ul>`;
    case 'table':
      return [node.header, ...node.rows].map((row) => html`<p>${row.map((cell) => [cell.map(drawSpan), ' │ '])}</p>`);
    case 'rule':
      return html`<hr>`;
  }
}

export const drawBlocks = (blocks: Block[], language: Language) => blocks.map((block) => drawBlock(block, language));

/** Draws a card's text without its leading 🔐. That emoji only serves to tell cards from agent messages in a chat. */
export const drawCardText = (markdown: string, language: Language) =>
  html`<div class="shown">${drawBlocks(parse(markdown.replace(/^🔐 /, '')), language)}</div>`;

export const drawInlineMarkdown = (markdown: string, language: Language) =>
  parse(markdown).map((part) => ('spans' in part ? [part.spans.map(drawSpan), ' '] : drawBlock(part, language)));
