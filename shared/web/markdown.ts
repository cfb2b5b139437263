// Draws a card's markdown as HTML. URLs are not made into links, since an agent wrote them and they may be unsafe.
import { html } from 'hono/html';
import type { Language } from '../base/catalogue.ts';
import { parse } from '../markdown/parse.ts';
import type { Block, Span } from '../markdown/tree.ts';
import { drawDiff } from './diff/draw.ts';
import type { Content } from './html.ts';

function drawSpan({ text, code, bold, strike }: Span) {
  const drawn = code ? html`<code>${text}</code>` : bold ? html`<strong>${text}</strong>` : text;
  // Without its line, a step that a plan has struck out would read as part of the plan.
  return strike ? html`<s>${drawn}</s>` : drawn;
}

/** Each line is an element, so that the styles can indent the part of it that wraps. */
const drawCode = (text: string) => html`<pre>${text.split(/(?<=\n)/).map((line) => html`<span>${line}</span>`)}</pre>`;

function drawBlock(node: Block, language: Language): Content {
  switch (node.type) {
    case 'paragraph':
    case 'heading':
      return html`<p>${node.spans.map(drawSpan)}</p>`;
    case 'code':
      return node.language === 'diff' ? drawDiff(node.text, language) : drawCode(node.text);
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

/** Parses a card's text without its leading 🔐. That emoji only serves to tell cards from agent messages in a chat. */
export const parseCardText = (markdown: string) => parse(markdown.replace(/^🔐 /, ''));

export const drawCardText = (markdown: string, language: Language) =>
  html`<div class="shown">${drawBlocks(parseCardText(markdown), language)}</div>`;

export const drawInlineMarkdown = (markdown: string, language: Language) =>
  parse(markdown).map((part) => ('spans' in part ? [part.spans.map(drawSpan), ' '] : drawBlock(part, language)));
