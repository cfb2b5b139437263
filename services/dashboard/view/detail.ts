import { html } from 'hono/html';

const SHA256_PATTERN = /^[0-9a-f]{64}$/;
const MAX_VALUE_CHARS = 2000;

/** Draws an audit row's details as names and values, with hashes and very long values shortened. */
export const drawDetail = (detail: Record<string, unknown>) =>
  html`<span class="detail">${Object.entries(detail).map(([name, value]) => {
    const text = typeof value === 'string' ? value : JSON.stringify(value);
    const valueHtml = SHA256_PATTERN.test(text)
      ? html`<abbr title="${text}">${text.slice(0, 8)}…</abbr>`
      : html`<bdi>${text.slice(0, MAX_VALUE_CHARS)}${text.length > MAX_VALUE_CHARS && '…'}</bdi>`;
    return html`<span><i>${name}</i> ${valueHtml}</span> `;
  })}</span>`;
