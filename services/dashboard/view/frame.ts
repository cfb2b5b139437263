// What surrounds every panel.
import { html } from 'hono/html';
import type { Language } from '../../../shared/base/catalogue.ts';
import { dashboardTexts } from './texts.ts';
import { gatewayIsUp } from '../store/services.ts';
import { icon } from './icons.ts';
import { type Content, hrefTo, hrefWith, type Page, type Shown } from './page.ts';
import { prose } from './parts.ts';

/** htmx would otherwise add an inline style, run what it is sent, and keep pages in the browser's storage. */
const HTMX = JSON.stringify({
  includeIndicatorStyles: false,
  allowEval: false,
  allowScriptTags: false,
  historyCacheSize: 0,
  refreshOnHistoryMiss: true,
});

const brand = html`<img src="/assets/icon.svg" alt="" width="26" height="26">Caraka`;

const document = (language: Language, title: string, head: Content, body: Content) => html`<!doctype html>
<html lang="${language}">
<head>
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <title>${title} · Caraka</title>
  <link rel="icon" href="/assets/icon.svg">
  <link rel="stylesheet" href="/assets/style.css">
  ${head}
</head>
<body>${body}</body>
</html>`;

/** A page with one thing to say, and nothing from the database. */
export const notice = (language: Language, [title, text]: string[], back?: string) =>
  document(
    language,
    title ?? '',
    '',
    html`<main class="notice">
      <p class="brand">${brand}</p>
      <h1>${title}</h1>
      <p>${prose(text)}</p>
      ${back && html`<a class="button" href="${back}">${dashboardTexts[language].panels.overview}</a>`}
    </main>`,
  );

export function framed(page: Page, shown: Shown, { proof, mark }: { proof: string; mark: string }) {
  const { texts } = page;
  const title = shown.title ?? texts.panels[shown.panel];
  const menu = (Object.keys(texts.panels) as Shown['panel'][]).map(
    (name) =>
      html`<a href="${hrefTo(page, name === 'overview' ? '' : name)}" aria-current="${name === shown.panel ? 'page' : 'false'}">${icon(name)}${texts.panels[name]}</a>`,
  );
  return document(
    page.config.language,
    title,
    html`<meta name="htmx-config" content="${HTMX}">
      <script src="/assets/htmx.js" defer></script>
      <script src="/assets/client.js" defer></script>`,
    html`<a class="skip button" href="#main">${texts.skip}</a>
    <header class="side">
      <a class="brand" href="${hrefTo(page, '')}">${brand}</a>
      <nav>${menu}</nav>
      <p class="pulse">${texts.readOnly}</p>
    </header>
    <main id="main" tabindex="-1" data-changes="${hrefTo(page, 'changes')}" data-proof="${proof}">
      <p id="cut-off" class="banner bad" role="alert" hidden>${prose(texts.cutOff)}</p>
      <h1>${title}</h1>
      <p class="lead">${shown.lead ?? texts.leads[shown.panel]}</p>
      ${shown.controls}
      <div id="live" data-mark="${mark}" hx-get="${hrefWith(page, {})}" hx-trigger="stale" hx-select="#live"
        hx-swap="outerHTML" hx-sync="main:abort">
        ${!gatewayIsUp(page.home) && html`<p class="banner">${prose(texts.gatewayDown)}</p>`}
        ${shown.body}
      </div>
    </main>`,
  );
}
