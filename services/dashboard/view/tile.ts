import { html } from 'hono/html';
import type { Content } from '../../../shared/web/html.ts';

/** Draws one large figure, with a label above it and a remark below. */
export const drawTile = (label: string, figure: Content, remark: Content, tone?: string | false) =>
  html`<div class="card tile ${tone}"><h2>${label}</h2><strong>${figure}</strong><small>${remark}</small></div>`;
