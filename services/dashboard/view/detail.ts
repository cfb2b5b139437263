import { html } from 'hono/html';

const HASH = /^[0-9a-f]{64}$/;

/** Draws an audit row's details as names and values, with hashes shortened. */
export const drawDetail = (detail: Record<string, unknown>) =>
  html`<span class="detail">${Object.entries(detail).map(([name, value]) => {
    const text = typeof value === 'string' ? value : JSON.stringify(value);
    const shown = HASH.test(text) ? html`<abbr title="${text}">${text.slice(0, 8)}…</abbr>` : html`<bdi>${text}</bdi>`;
    return html`<span><i>${name}</i> ${shown}</span> `;
  })}</span>`;
