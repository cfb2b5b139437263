// The HTML document around every panel: the head, the menu and the banners.
import { html } from 'hono/html';
import type { Language } from '../../../shared/base/catalogue.ts';
import type { Content } from '../../../shared/web/html.ts';
import { isGatewayUp } from '../store/services.ts';
import { drawIcon } from './icons.ts';
import { hrefTo, hrefWithQuery, type Page, type PanelContent } from './page.ts';
import { drawTextWithCode } from './parts.ts';
import { dashboardTexts } from './texts.ts';

/**
 * Turns off htmx's unsafe defaults: adding an inline style, running scripts from responses, and caching pages in the
 * browser's storage.
 */
const HTMX_CONFIG = JSON.stringify({
  includeIndicatorStyles: false,
  allowEval: false,
  allowScriptTags: false,
  historyCacheSize: 0,
  refreshOnHistoryMiss: true,
});

const brandHtml = html`<img src="/assets/icon.svg" alt="" width="26" height="26">Caraka`;

const drawDocument = (language: Language, title: string, head: Content, body: Content) => html`<!doctype html>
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
export const drawNoticePage = (language: Language, [title, text]: string[], backHref?: string) =>
  drawDocument(
    language,
    title ?? '',
    '',
    html`<main class="notice">
      <p class="brand">${brandHtml}</p>
      <h1>${title}</h1>
      <p>${drawTextWithCode(text)}</p>
      ${backHref && html`<a class="button" href="${backHref}">${dashboardTexts[language].panels.overview}</a>`}
    </main>`,
  );

/**
 * The answer to a sign-in link, which leads on to `href`. A redirect would not do: after a click on another site, the
 * browser would follow it without the `SameSite=Strict` cookie. A page's own refresh counts as coming from this site.
 */
export function drawSignedInPage(language: Language, href: string) {
  const title = dashboardTexts[language].panels.overview;
  return drawDocument(
    language,
    title,
    html`<meta http-equiv="refresh" content="0; url=${href}">`,
    html`<main class="notice"><a class="brand" href="${href}">${brandHtml}</a></main>`,
  );
}

export function drawFrame(
  page: Page,
  content: PanelContent,
  { instanceId, revision }: { instanceId: string; revision: string },
) {
  const { texts } = page;
  const title = content.title ?? texts.panels[content.panel];
  const menuLinks = (Object.keys(texts.panels) as PanelContent['panel'][]).map(
    (name) =>
      html`<a href="${hrefTo(page, name === 'overview' ? '' : name)}" aria-current="${name === content.panel ? 'page' : 'false'}">${drawIcon(name)}${texts.panels[name]}</a>`,
  );
  return drawDocument(
    page.config.language,
    title,
    html`<meta name="htmx-config" content="${HTMX_CONFIG}">
      <script src="/assets/htmx.js" defer></script>
      <script src="/assets/client.js" type="module"></script>`,
    html`<a class="skip button" href="#main">${texts.skip}</a>
    <header class="side">
      <a class="brand" href="${hrefTo(page, '')}">${brandHtml}</a>
      <nav>${menuLinks}</nav>
      <p class="pulse">${texts.readOnly}</p>
    </header>
    <main id="main" tabindex="-1" data-changes="${hrefTo(page, 'changes')}" data-instance="${instanceId}">
      <p id="cut-off" class="banner bad" role="alert" hidden>${drawTextWithCode(texts.cutOff)}</p>
      <h1>${title}</h1>
      <p class="lead">${content.lead ?? texts.leads[content.panel]}</p>
      ${content.controls}
      <div id="live" lang="${page.config.language}" data-revision="${revision}" hx-get="${hrefWithQuery(page, {})}"
        hx-trigger="stale" hx-select="#live" hx-ext="patch" hx-swap="patch" hx-sync="main:abort">
        ${!isGatewayUp(page.home) && html`<p class="banner">${drawTextWithCode(texts.gatewayDown)}</p>`}
        ${content.body}
      </div>
    </main>`,
  );
}
