// Sheets, which are modal dialogs at the bottom of the screen, and toasts.
import { html } from 'hono/html';
import { find, toNodes } from './dom.ts';
import { showBackButton } from './mini-app.ts';

const TOAST_MS = 5000;

let toastTimer: number | undefined;

export const openSheet = () => find<HTMLDialogElement>('dialog[open]');

/** Stops the page from scrolling under a sheet, and shows the app's back button while it has something to do. */
export function syncWithSheets() {
  const hasSheet = document.documentElement.classList.toggle('has-sheet', Boolean(openSheet()));
  showBackButton(hasSheet || Boolean(history.state?.hasPrevious));
}

export function closeSheet() {
  openSheet()?.close();
}

export function showSheet(id: string) {
  closeSheet();
  const sheet = find<HTMLDialogElement>(`#${id}`);
  if (!sheet) return;
  find('.problem', sheet)?.replaceChildren();
  sheet.showModal();
  // The heading takes the focus, so that no keyboard slides up and Enter decides nothing.
  find('h2', sheet)?.focus();
  syncWithSheets();
}

/** `content` is HTML. */
export function showToast(content: unknown) {
  const element = find('#toast');
  element?.replaceChildren(toNodes(content));
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => element?.replaceChildren(), TOAST_MS + 30 * (element?.textContent.length ?? 0));
}

export const toast = (text: string) => showToast(html`<p>${text}</p>`);

/** Shows the HTML in the open sheet, which would cover a toast. */
export function showProblem(problem: string) {
  const place = find('dialog[open] .problem');
  if (!place) return showToast(problem);
  place.replaceChildren(toNodes(problem));
  place.scrollIntoView({ block: 'nearest' });
}

export function startSheets() {
  document.addEventListener('close', syncWithSheets, true);
  // The dialog itself is the target only of a tap on its backdrop.
  document.addEventListener('click', ({ target }) => {
    if (target instanceof HTMLDialogElement) target.close();
  });
}
