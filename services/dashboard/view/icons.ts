import { html } from 'hono/html';

const ICON_PATHS = {
  overview: 'M3 3h6v8H3zM12 3h5v4h-5zM12 10h5v7h-5zM3 14h6v3H3z',
  sessions: 'M3 4h14v10H9l-4 3v-3H3z',
  runs: 'M6 4l10 6-10 6z',
  approvals: 'M17 10a7 7 0 1 1-14 0 7 7 0 0 1 14 0zM7 10l2 2 4-4',
  audit: 'M5 3h10v14H5zM8 7h4M8 10h4M8 13h2',
  policy: 'M10 3l6 2v5c0 3.5-2.5 5.8-6 7-3.5-1.2-6-3.5-6-7V5z',
  memory: 'M5 3h10v14l-5-3.5L5 17z',
};

export const drawIcon = (name: keyof typeof ICON_PATHS) =>
  html`<svg class="icon" viewBox="0 0 20 20" aria-hidden="true"><path d="${ICON_PATHS[name]}"/></svg>`;
