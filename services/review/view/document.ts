// The one document. It has its styles and its script inside, so the page takes one round trip to arrive.
import { createHash } from 'node:crypto';
import { html, raw } from 'hono/html';
import type { Language } from '../../../shared/base/catalogue.ts';
import { SHARED_CSS } from '../../../shared/web/styles.ts';
import script from '../browser/main.ts?browser';
import { reviewTexts } from '../common/texts.ts';
import ownCss from '../styles/index.css?browser';

const css = SHARED_CSS + ownCss;

const hashSourceOf = (text: string) => `'sha256-${createHash('sha256').update(text).digest('base64')}'`;

/** Only this script and these styles can run. `framers` are the web apps that may show the page in a frame. */
export const contentSecurityPolicy = (framers: string[]) =>
  [
    "default-src 'none'",
    `script-src ${hashSourceOf(script)}`,
    `style-src ${hashSourceOf(css)}`,
    'img-src data:',
    "connect-src 'self'",
    "form-action 'none'",
    "base-uri 'none'",
    `frame-ancestors ${framers.join(' ') || "'none'"}`,
  ].join('; ');

export function drawDocument(language: Language) {
  const texts = reviewTexts[language];
  return html`<!doctype html>
<html lang="${language}">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1, viewport-fit=cover, interactive-widget=resizes-content">
<meta name="format-detection" content="telephone=no, date=no, address=no, email=no">
<meta name="robots" content="noindex">
<link rel="icon" href="data:,">
<title>Caraka</title>
<style>${raw(css)}</style>
</head>
<body>
<main><p class="waiting">${texts.loading}</p></main>
<noscript>${texts.needsScript}</noscript>
<div id="connection" role="status"></div>
<div id="toast" role="status"></div>
<script type="module">${raw(script)}</script>
</body>
</html>`;
}
