// A searchable list: its controls, its rows and its way to older ones.
import { html } from 'hono/html';
import type { Listed } from '../store/list.ts';
import { hrefWith, type Page, wordFor } from './page.ts';
import { type Column, empty, table } from './parts.ts';

/** The filters that links set, and no control shows. */
const CARRIED = ['session', 'run'];

type Select = [name: string, label: string, options: Record<string, string>];

export const optionsOf = (words: string[], texts: Record<string, string> = {}) =>
  Object.fromEntries(words.map((word) => [word, wordFor(texts, word)]));

export const workspaceSelect = ({ texts, config }: Page): Select => [
  'workspace',
  texts.any.workspace,
  optionsOf(config.workspaces.map(({ slug }) => slug)),
];

export function controls(page: Page, selects: Select[], { dated = true } = {}) {
  const { texts, query, path } = page;
  const select = ([name, label, options]: Select) => html`<select name="${name}" aria-label="${label}">
    <option value="">${label}</option>
    ${Object.entries(options).map(
      ([value, text]) => html`<option value="${value}" ${query[name] === value && 'selected'}>${text}</option>`,
    )}
  </select>`;
  const chip = (name: string) => html`<input type="hidden" name="${name}" value="${query[name]}">
    <a class="button chip" href="${hrefWith(page, { [name]: '', before: '' })}" title="${texts.removeFilter}">${wordFor(texts.columns, name)} <code>${query[name]}</code> ×</a>`;
  return html`<form class="controls" role="search" action="${path}" hx-get="${path}" hx-trigger="input delay:200ms, submit"
    hx-target="#live" hx-select="#live" hx-swap="outerHTML" hx-replace-url="true" hx-sync="main:replace">
    <input type="search" name="q" value="${query.q}" placeholder="${texts.search}" aria-label="${texts.search}"
      aria-keyshortcuts="/" maxlength="200" autocomplete="off">
    ${selects.map(select)}
    ${dated && html`<label>${texts.upTo} <input type="date" name="until" value="${query.until}"></label>`}
    ${CARRIED.filter((name) => query[name]).map(chip)}
    <button hidden></button>
  </form>`;
}

export function listing<Row>(page: Page, listed: Listed<Row>, whenEmpty: string[], columns: Column<Row>[]) {
  const { texts, query, format } = page;
  const { rows, next, stoppedAfter } = listed;
  const nothing = stoppedAfter ? texts.noMatchYet : Object.values(query).some(Boolean) ? texts.noMatch : whenEmpty;
  return html`<div class="card">${rows.length ? table(rows, columns) : empty(nothing)}</div>
    <footer class="pager">
      <p>${stoppedAfter && texts.stoppedAfter(format.number(stoppedAfter))}</p>
      ${query.before && html`<a class="button" href="${hrefWith(page, { before: '' })}">${texts.newest}</a>`}
      ${next && html`<a class="button" rel="next" href="${hrefWith(page, { before: next })}">${stoppedAfter ? texts.searchOlder : texts.older}</a>`}
    </footer>`;
}
