// A searchable list: its search form, its table and its pager.
import { html } from 'hono/html';
import type { ListPage } from '../store/list.ts';
import { hrefWith, labelFor, type Page } from './page.ts';
import { type Column, empty, table } from './parts.ts';

/** Filters that only a link can set. The form shows each as a chip that removes it. */
const LINK_FILTERS = ['session', 'run'];

type Select = [name: string, label: string, options: Record<string, string>];

export const optionsOf = (values: readonly string[], texts: Record<string, string> = {}) =>
  Object.fromEntries(values.map((value) => [value, labelFor(texts, value)]));

export const workspaceSelect = ({ texts, config }: Page): Select => [
  'workspace',
  texts.any.workspace,
  optionsOf(config.workspaces.map(({ slug }) => slug)),
];

export function controls(page: Page, selects: Select[], { hasDateFilter = true } = {}) {
  const { texts, query, path } = page;
  const select = ([name, label, options]: Select) => html`<select name="${name}" aria-label="${label}">
    <option value="">${label}</option>
    ${Object.entries(options).map(
      ([value, text]) => html`<option value="${value}" ${query[name] === value && 'selected'}>${text}</option>`,
    )}
  </select>`;
  const chip = (name: string) => html`<input type="hidden" name="${name}" value="${query[name]}">
    <a class="button chip" href="${hrefWith(page, { [name]: '', before: '' })}" title="${texts.removeFilter}">${labelFor(texts.columns, name)} <code>${query[name]}</code> ×</a>`;
  return html`<form class="controls" role="search" action="${path}" hx-get="${path}" hx-trigger="input delay:200ms, submit"
    hx-target="#live" hx-select="#live" hx-swap="outerHTML" hx-replace-url="true" hx-sync="main:replace">
    <input type="search" name="q" value="${query.q}" placeholder="${texts.search}" aria-label="${texts.search}"
      aria-keyshortcuts="/" maxlength="200" autocomplete="off">
    ${selects.map(select)}
    ${hasDateFilter && html`<label>${texts.upTo} <input type="date" name="until" value="${query.until}"></label>`}
    ${LINK_FILTERS.filter((name) => query[name]).map(chip)}
    <button hidden></button>
  </form>`;
}

export function listing<Row>(page: Page, listed: ListPage<Row>, whenEmpty: string[], columns: Column<Row>[]) {
  const { texts, query, format } = page;
  const { rows, next, stoppedAfter } = listed;
  const isFiltered = Object.values(query).some(Boolean);
  const whenNoMatch = stoppedAfter ? texts.noMatchYet : texts.noMatch;
  return html`<div class="card">${rows.length ? table(rows, columns) : empty(isFiltered ? whenNoMatch : whenEmpty)}</div>
    <footer class="pager">
      <p>${stoppedAfter && texts.stoppedAfter(format.number(stoppedAfter))}</p>
      ${query.before && html`<a class="button" href="${hrefWith(page, { before: '' })}">${texts.newest}</a>`}
      ${next && html`<a class="button" rel="next" href="${hrefWith(page, { before: next })}">${stoppedAfter ? texts.searchOlder : texts.older}</a>`}
    </footer>`;
}
