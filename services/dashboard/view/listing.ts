// A searchable list: its search form, its table and its pager.
import { html } from 'hono/html';
import type { ListPage } from '../store/list.ts';
import { hrefWithQuery, labelFor, type Page } from './page.ts';
import { type Column, drawEmptyState, drawTable, type KeyedRow } from './parts.ts';

/**
 * Filters that the user sets by clicking a link, such as a session's id, instead of in the search form. The form shows
 * each active filter as a ticked box, so that unticking it sends the form's other fields as they are by then.
 */
const LINK_ONLY_FILTER_NAMES = ['session', 'run'];

type SelectFilter = [name: string, label: string, options: Record<string, string>];

export const toSelectOptions = (values: readonly string[], texts: Record<string, string> = {}) =>
  Object.fromEntries(values.map((value) => [value, labelFor(texts, value)]));

export const workspaceFilter = ({ texts, config }: Page): SelectFilter => [
  'workspace',
  texts.any.workspace,
  toSelectOptions(config.workspaces.map(({ slug }) => slug)),
];

export function drawSearchForm(page: Page, selects: SelectFilter[], { hasDateFilter = true } = {}) {
  const { texts, query, path } = page;
  // A value from the address stays an option even if it is no longer offered, or the next keystroke would drop it.
  const drawSelect = ([name, label, options]: SelectFilter) => html`<select name="${name}" aria-label="${label}">
    <option value="">${label}</option>
    ${Object.entries({ ...options, ...toSelectOptions(query[name] ? [query[name]] : [], options) }).map(
      ([value, text]) => html`<option value="${value}" ${query[name] === value && 'selected'}>${text}</option>`,
    )}
  </select>`;
  const drawFilterChip = (name: string) => html`<label class="button chip">
    <input type="checkbox" name="${name}" value="${query[name]}" checked>${labelFor(texts.columns, name)} <code>${query[name]}</code>
  </label>`;
  return html`<form class="controls" role="search" action="${path}" hx-get="${path}" hx-trigger="input delay:200ms, submit"
    hx-target="#live" hx-select="#live" hx-swap="outerHTML" hx-replace-url="true" hx-sync="main:replace">
    <input type="search" name="q" value="${query.q}" placeholder="${texts.search}" aria-label="${texts.search}"
      aria-keyshortcuts="/" maxlength="200" autocomplete="off">
    ${selects.map(drawSelect)}
    ${hasDateFilter && html`<label>${texts.upTo} <input type="date" name="until" value="${query.until}"></label>`}
    ${LINK_ONLY_FILTER_NAMES.filter((name) => query[name]).map(drawFilterChip)}
    <button hidden></button>
  </form>`;
}

export function drawListing<Row extends KeyedRow>(
  page: Page,
  listPage: ListPage<Row>,
  emptyTexts: string[],
  columns: Column<Row>[],
) {
  const { texts, query, format } = page;
  const { rows, next: nextPageCursor, scannedRowCount } = listPage;
  const isFiltered = Object.values(query).some(Boolean);
  const noMatchTexts = scannedRowCount ? texts.noMatchYet : texts.noMatch;
  return html`<div class="card">${rows.length ? drawTable(rows, columns) : drawEmptyState(isFiltered ? noMatchTexts : emptyTexts)}</div>
    <footer class="pager">
      <p>${scannedRowCount && texts.stoppedAfter(format.number(scannedRowCount))}</p>
      ${query.before && html`<a class="button" href="${hrefWithQuery(page, { before: '' })}">${texts.newest}</a>`}
      ${nextPageCursor && html`<a class="button" rel="next" href="${hrefWithQuery(page, { before: nextPageCursor })}">${scannedRowCount ? texts.searchOlder : texts.older}</a>`}
    </footer>`;
}
