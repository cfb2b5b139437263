// The small pieces that panels are made of.
import { html } from 'hono/html';
import { type Content, labelFor, type Page } from './page.ts';

const TONES = {
  good: ['ready', 'done', 'allow', 'grant', 'answered'],
  bad: ['failed', 'interrupted', 'reject', 'refused', 'bypass', 'consented'],
  warn: [
    'awaiting',
    'open',
    'degraded',
    'restarting',
    'parked',
    'held',
    'late',
    'mayNotAsk',
    'expired',
    'window',
    'granted',
  ],
  busy: ['running', 'starting', 'queued', 'preparing', 'assisted'],
};

/** Draws one of the dashboard's own texts, with the parts between backticks as code. */
export const prose = (text = '') =>
  text.split('`').map((part, index) => (index % 2 ? html`<code>${part}</code>` : part));

export function badge({ texts }: Page, state: string) {
  const [tone = ''] = Object.entries(TONES).find(([, states]) => states.includes(state)) ?? [];
  return html`<span class="badge ${tone}">${labelFor(texts.states, state)}</span>`;
}

export const time = ({ format }: Page, at: number, precision: 'minute' | 'second' | 'clock' = 'minute') =>
  html`<time datetime="${new Date(at).toISOString()}" title="${format.full(at)}">${format[precision](at)}</time>`;

/** The text may come from a user or an agent. `<bdi>` keeps its right-to-left characters from reordering the page. */
export const link = (href: string, text: Content) => html`<a href="${href}"><bdi>${text}</bdi></a>`;

export const empty = ([title, advice]: string[]) =>
  html`<div class="empty"><strong>${title}</strong><p>${prose(advice)}</p></div>`;

export const section = (title: string, body: Content, aside?: Content) =>
  html`<section class="card"><header><h2>${title}</h2>${aside}</header>${body}</section>`;

export const facts = (entries: [string, Content][]) =>
  html`<dl class="facts">${entries.map(([name, value]) => value && html`<div><dt>${name}</dt><dd>${value}</dd></div>`)}</dl>`;

/** An item of a short list: a subject, a remark under it, and a badge or figure on the right. */
export type Line = [subject: Content, remark: Content, end?: Content];

export const lines = (items: Line[]) =>
  html`<ul class="lines">${items.map(
    ([subject, remark, end]) => html`<li><div>${subject}${remark && html`<small>${remark}</small>`}</div>${end}</li>`,
  )}</ul>`;

/** On a phone a table becomes a list. There the `main` cell comes first, and a `figure` cell is shown with its heading. */
export type Column<Row> = [heading: string, cell: (row: Row) => Content, kind?: 'main' | 'figure'];

export const table = <Row>(rows: Row[], columns: Column<Row>[]) => html`<table>
  <thead><tr>${columns.map(([heading, , kind]) => html`<th scope="col" class="${kind}">${heading}</th>`)}</tr></thead>
  <tbody>${rows.map(
    (row) =>
      html`<tr>${columns.map(([heading, cell, kind]) => html`<td class="${kind}" data-label="${heading}">${cell(row)}</td>`)}</tr>`,
  )}</tbody>
</table>`;
