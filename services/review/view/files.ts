// Draws a change's list of files and their diffs. Only the first rows come with the screen. An element marked
// `data-pending` holds the place of the rest, and the page asks for it as it nears the screen.
import { html } from 'hono/html';
import type { Language } from '../../../shared/base/catalogue.ts';
import { drawCounts, drawRows } from '../../../shared/web/diff/draw.ts';
import { type FileDiff, readDiff } from '../../../shared/web/diff/rows.ts';
import type { Content } from '../../../shared/web/html.ts';
import type { ChangedFile, FileContent } from '../../../shared/wire/changes.ts';
import type { Of } from '../../../shared/wire/values.ts';
import { reviewTexts } from '../common/texts.ts';
import type { FileBody, Files } from '../source/files.ts';

/** A phone lays out this many rows within one frame. */
const WINDOW_ROWS = 40;
const FIRST_SCREEN_ROWS = 80;
/** Guesses at what a file that has not been read yet will take, in rows. */
const [CONTEXT_ROWS, IMAGE_ROWS] = [8, 10];

export const drawWindow = (diff: FileDiff, from: number, language: Language) =>
  html`${drawRows(diff, { language, isInteractive: true }, from, Math.min(from + WINDOW_ROWS, diff.rows.length))}`;

function drawWindows(diff: FileDiff, language: Language) {
  return Array.from({ length: Math.ceil(diff.rows.length / WINDOW_ROWS) }, (_, index) => {
    const from = index * WINDOW_ROWS;
    const rows = Math.min(WINDOW_ROWS, diff.rows.length - from);
    return index
      ? html`<div class="window" data-rows="${rows}" data-start="${from}" data-pending="text"></div>`
      : html`<div class="window" data-rows="${rows}">${drawWindow(diff, 0, language)}</div>`;
  });
}

/** The highlighter compiles a grammar on first use. Doing that for a common one shortens the wait for the first diff. */
export function warmUp(language: Language) {
  const patch = "@@ -1 +1 @@\n-export const a = b('c', 1); // d\n+export async function a(b: C) { return [b]; }\n";
  drawWindow(readDiff({ path: 'a.ts', patch }), 0, language);
}

function drawImages({ path, before, after }: Of<FileContent, 'image'>, language: Language) {
  const texts = reviewTexts[language];
  const drawImage = (image: typeof before, tone: string, caption: string) =>
    image &&
    html`<figure class="${tone}"><figcaption>${caption}</figcaption><button data-do="zoom" aria-pressed="false"><img alt="${caption}: ${path}" src="data:${image.mime};base64,${image.base64}"></button></figure>`;
  return html`<div class="images">${drawImage(before, 'bad', texts.before)}${drawImage(after, 'good', texts.after)}</div>`;
}

const drawRemark = (text: string) => html`<p class="remark">${text}</p>`;

export function drawBody(file: ChangedFile, body: FileBody, language: Language) {
  const texts = reviewTexts[language];
  function drawContent(): Content {
    if (body.type === 'withheld') return drawRemark(texts.withheld(body.why));
    if (body.type === 'image') return drawImages(body, language);
    const isEmpty = !body.diff.rows.length && !body.notes.length;
    return [body.notes.map(drawRemark), isEmpty && drawRemark(texts.noLines), drawWindows(body.diff, language)];
  }
  return html`${file.oldPath && drawRemark(texts.renamedFrom(file.oldPath))}${drawContent()}`;
}

/** The name comes first and whole, since it tells files apart. Its folder follows in smaller type. */
function drawName({ path, status }: ChangedFile, language: Language) {
  const texts = reviewTexts[language];
  const nameAt = path.lastIndexOf('/') + 1;
  const tag = status !== 'modified' && html` <i class="status is-${status}">${texts.statuses[status]}</i>`;
  return html`<span class="path"><b>${path.slice(nameAt) || texts.otherText}${tag}</b> <small>${path.slice(0, Math.max(0, nameAt - 1))}</small></span>`;
}

/** The page fills the list from the files' headings, which halves what a change of many files must send and parse. */
export function drawFileList({ list }: Files, language: Language) {
  const texts = reviewTexts[language];
  return html`<nav id="file-list" aria-label="${texts.files}"><ol class="file-list"></ol><button class="show-all" data-do="files">${texts.allFiles(list.length)}</button></nav>`;
}

function guessRows({ view, added, removed, status }: ChangedFile) {
  if (view !== 'text') return view === 'image' ? IMAGE_ROWS : 2;
  return added + removed + (status === 'modified' ? CONTEXT_ROWS : 0);
}

export function drawFiles({ list, bodyAtHand, counts }: Files, language: Language) {
  const texts = reviewTexts[language];
  let rowsLeft = FIRST_SCREEN_ROWS;
  const sections = list.map((file, index) => {
    const body = rowsLeft > 0 ? bodyAtHand(index) : undefined;
    const rows = body?.type === 'text' ? body.diff.rows.length : guessRows(file);
    rowsLeft -= rows + 2;
    const pending = !body && html` data-pending="${file.view}"`;
    const header = html`<header><h2><button data-do="fold" aria-expanded="true">${drawName(file, language)}</button></h2>${drawCounts(file)}<button class="undo-file" data-do="undoFile" aria-label="${texts.undoFile(file.path)}"></button><input type="checkbox" data-do="tick" aria-label="${texts.markRead(file.path)}"></header>`;
    return html`<section class="file" data-file="${index}" data-path="${file.path}" data-rows="${rows}"${pending}>${header}<div class="diff">${body && drawBody(file, body, language)}</div></section>`;
  });
  const unlisted = counts.files - list.length;
  return html`<div id="files">${sections}${unlisted > 0 && html`<p class="none">${texts.unlisted(unlisted)}</p>`}</div>`;
}
