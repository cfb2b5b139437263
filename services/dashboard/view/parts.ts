// Small HTML components that the dashboard's panels share, such as links, badges and tables.
import { html } from 'hono/html';
import type { Content } from '../../../shared/web/html.ts';
import { labelFor, type Page } from './page.ts';

const STATES_BY_TONE = {
  good: ['ready', 'done', 'allow', 'task', 'lasting', 'grant', 'covered', 'answered'],
  bad: ['failed', 'interrupted', 'reject', 'refused', 'noApprover', 'bypass', 'consented'],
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
    'timedGrant',
    'taskGrant',
    'sessionGrant',
    'lastingGrant',
    'configGrant',
  ],
  busy: ['running', 'background', 'starting', 'queued', 'preparing', 'assisted'],
};

/** Draws one of the dashboard's own texts, with the parts between backticks as code. */
export const drawTextWithCode = (text = '') =>
  text.split('`').map((part, index) => (index % 2 ? html`<code>${part}</code>` : part));

export function drawBadge({ texts }: Page, state: string) {
  const [tone = ''] = Object.entries(STATES_BY_TONE).find(([, states]) => states.includes(state)) ?? [];
  return html`<span class="badge ${tone}">${labelFor(texts.states, state)}</span>`;
}

export const drawTime = ({ format }: Page, atMs: number, precision: 'minute' | 'second' | 'clock' = 'minute') =>
  html`<time datetime="${new Date(atMs).toISOString()}" title="${format.full(atMs)}">${format[precision](atMs)}</time>`;

/**
 * Draws a link. Its text may come from a user or an agent, so `<bdi>` keeps right-to-left characters from reordering
 * the page.
 */
export const link = (href: string, text: Content) => html`<a href="${href}"><bdi>${text}</bdi></a>`;

export const drawEmptyState = ([title, advice]: string[]) =>
  html`<div class="empty"><strong>${title}</strong><p>${drawTextWithCode(advice)}</p></div>`;

export const drawSection = (title: string, body: Content, aside?: Content) =>
  html`<section class="card"><header><h2>${title}</h2>${aside}</header>${body}</section>`;

export const drawDefinitionList = (entries: [string, Content][]) =>
  html`<dl class="facts">${entries.map(([name, value]) => value && html`<div><dt>${name}</dt><dd>${value}</dd></div>`)}</dl>`;

/**
 * An item of a short list: a subject, a remark under it, and a badge or figure on the right. An item that comes and
 * goes has a key, by which a live update recognises it.
 */
export type ListItem = [subject: Content, remark: Content, end?: Content, key?: string];

export const drawItemList = (items: ListItem[]) =>
  html`<ul class="lines">${items.map(
    ([subject, remark, badgeOrFigure, key]) =>
      html`<li data-key="${key}"><div>${subject}${remark && html`<small>${remark}</small>`}</div>${badgeOrFigure}</li>`,
  )}</ul>`;

/**
 * One column of a table. On a phone, tables are shown as lists: the `main` cell comes first, and a `figure` (numeric)
 * cell is labelled with its heading.
 */
export type Column<Row> = [heading: string, cell: (row: Row) => Content, kind?: 'main' | 'figure'];

/** A live update recognises a row by its id. */
export interface KeyedRow {
  id: string | number;
}

export const drawTable = <Row extends KeyedRow>(rows: Row[], columns: Column<Row>[]) => html`<table>
  <thead><tr>${columns.map(([heading, , kind]) => html`<th scope="col" class="${kind}">${heading}</th>`)}</tr></thead>
  <tbody>${rows.map(
    (row) =>
      html`<tr data-key="${row.id}">${columns.map(([heading, cell, kind]) => html`<td class="${kind}" data-label="${heading}">${cell(row)}</td>`)}</tr>`,
  )}</tbody>
</table>`;
