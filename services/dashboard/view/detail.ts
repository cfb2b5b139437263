import { html } from 'hono/html';

const HASH = /^[0-9a-f]{64}$/;

/** A row that someone has tampered with must still show. */
export function detailOf(json: string): Record<string, unknown> {
  try {
    return { ...JSON.parse(json) };
  } catch {
    return { detail: json };
  }
}

/** An audit row's detail as names and values. */
export const drawDetail = (detail: Record<string, unknown>) =>
  html`<span class="detail">${Object.entries(detail).map(([name, value]) => {
    const text = typeof value === 'string' ? value : JSON.stringify(value);
    const shown = HASH.test(text) ? html`<abbr title="${text}">${text.slice(0, 8)}…</abbr>` : html`<bdi>${text}</bdi>`;
    return html`<span><i>${name}</i> ${shown}</span> `;
  })}</span>`;
