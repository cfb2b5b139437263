// The HTML document around every panel: the head, the menu and the banners.
import { html } from 'hono/html';
import type { Language } from '../../../shared/base/catalogue.ts';
import { gatewayIsUp } from '../store/services.ts';
import { icon } from './icons.ts';
import { type Content, hrefTo, hrefWith, type Page, type PanelContent } from './page.ts';
import { prose } from './parts.ts';
import { dashboardTexts } from './texts.ts';

/** htmx would otherwise add an inline style, run what it is sent, and keep pages in the browser's storage. */
const HTMX_CONFIG = JSON.stringify({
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

/** A page that holds only a message, such as an error. It reads nothing from the database. */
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

export function drawFrame(
  page: Page,
  content: PanelContent,
  { instanceId, revision }: { instanceId: string; revision: string },
) {
  const { texts } = page;
  const title = content.title ?? texts.panels[content.panel];
  const menu = (Object.keys(texts.panels) as PanelContent['panel'][]).map(
    (name) =>
      html`<a href="${hrefTo(page, name === 'overview' ? '' : name)}" aria-current="${name === content.panel ? 'page' : 'false'}">${icon(name)}${texts.panels[name]}</a>`,
  );
  return document(
    page.config.language,
    title,
    html`<meta name="htmx-config" content="${HTMX_CONFIG}">
      <script src="/assets/htmx.js" defer></script>
      <script src="/assets/client.js" defer></script>`,
    html`<a class="skip button" href="#main">${texts.skip}</a>
    <header class="side">
      <a class="brand" href="${hrefTo(page, '')}">${brand}</a>
      <nav>${menu}</nav>
      <p class="pulse">${texts.readOnly}</p>
    </header>
    <main id="main" tabindex="-1" data-changes="${hrefTo(page, 'changes')}" data-instance="${instanceId}">
      <p id="cut-off" class="banner bad" role="alert" hidden>${prose(texts.cutOff)}</p>
      <h1>${title}</h1>
      <p class="lead">${content.lead ?? texts.leads[content.panel]}</p>
      ${content.controls}
      <div id="live" data-revision="${revision}" hx-get="${hrefWith(page, {})}" hx-trigger="stale" hx-select="#live"
        hx-swap="outerHTML" hx-sync="main:abort">
        ${!gatewayIsUp(page.home) && html`<p class="banner">${prose(texts.gatewayDown)}</p>`}
        ${content.body}
      </div>
    </main>`,
  );
}
