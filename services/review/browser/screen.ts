// Shows the screen that the address names, or a notice in its place.
import { html, raw } from 'hono/html';
import { addressOf, type Screen, type SignIn } from '../common/api.ts';
import { CallFailed, call, currentSession } from './api.ts';
import { startChange } from './change.ts';
import { type Actions, find, findAll, texts, toNodes } from './dom.ts';
import { openDraft } from './drafts.ts';
import { followLive } from './live.ts';
import { isMiniApp } from './mini-app.ts';
import { syncWithSheets } from './sheets.ts';

/** What the history keeps of a screen. `followed` is the change that was opened from it. */
interface Place {
  hasPrevious?: boolean;
  scrollY?: number;
  followed?: string;
}

let shown = new AbortController();
let loading = new AbortController();
let actions: Actions = {};

export const screenActions = () => actions;

export const changeInAddress = () => new URLSearchParams(location.search).get('change') || undefined;

function replaceScreen(title: string, content: unknown) {
  shown.abort();
  loading.abort();
  shown = new AbortController();
  actions = {};
  document.title = `${title} · Caraka`;
  find('main')?.replaceChildren(toNodes(content));
  find('main')?.removeAttribute('aria-busy');
  syncWithSheets();
}

/** `problem` is HTML. */
function showNotice(icon: string, title: string, problem: string, more: unknown) {
  replaceScreen(title, html`<div class="notice ${icon}"><h1 tabindex="-1">${title}</h1>${raw(problem)}${more}</div>`);
  find('h1')?.focus();
}

/** Replaces whatever was shown, since `/lock` means that the phone may be in other hands. */
export function showSignedOut(title: string, problem = `${html`<p>${texts.signIn}</p>`}`, hadSession = false) {
  const close = isMiniApp && html`<button class="action good" data-do="leave">${texts.backToChat}</button>`;
  showNotice('locked', title, problem, html`${hadSession && html`<p>${texts.draftsKept}</p>`}${close}`);
}

export function showFailure(error: CallFailed) {
  const retry = html`<button class="action good" data-do="reload">${texts.retry}</button>`;
  const back =
    currentSession() && changeInAddress() && html`<a class="action" href="./" data-change="">${texts.overview}</a>`;
  showNotice('failed', texts.cannotOpen, error.message, html`${error.failure === 'unavailable' && retry}${back}`);
}

function startOverview({ live }: Screen, { person }: SignIn) {
  function markDrafts() {
    for (const link of findAll('a[data-change]'))
      link.classList.toggle('has-draft', openDraft(person, link.dataset.change ?? '').hasWords());
  }
  followLive(undefined, live, { onLive: markDrafts, onOutdated: loadScreen }, shown.signal);
}

export function showScreen(screen: Screen, session: SignIn) {
  const change = changeInAddress();
  const { scrollY = 0, followed }: Place = history.state ?? {};
  replaceScreen(screen.title, screen.html);
  if (change) actions = startChange({ change, first: screen.live, session, open: replaceWith, signal: shown.signal });
  else startOverview(screen, session);
  scrollTo(0, change ? 0 : scrollY);
  const link = followed && findAll('a[data-change]').find(({ dataset }) => dataset.change === followed);
  (link || find('h1'))?.focus({ preventScroll: true });
}

/** The old screen stays, but takes no taps, until the new one has arrived. */
export async function loadScreen() {
  const session = currentSession();
  if (!session) return showSignedOut(texts.signInTitle);
  shown.abort();
  loading.abort();
  loading = new AbortController();
  const { signal } = loading;
  actions = {};
  find('main')?.setAttribute('aria-busy', 'true');
  try {
    showScreen(await call('screen', { change: changeInAddress() }, signal), session);
  } catch (error) {
    if (error instanceof CallFailed && !signal.aborted) showFailure(error);
    else if (!signal.aborted) throw error;
  }
}

function replaceWith(change: string) {
  history.replaceState(history.state, '', addressOf(change));
  void loadScreen();
}

export function goTo(change?: string) {
  // The overview is the root of the history, so going to it never adds a step.
  if (!change && history.state?.hasPrevious) return history.back();
  if (changeInAddress()) history.replaceState(history.state, '', change ? addressOf(change) : location.pathname);
  else if (change) {
    history.replaceState({ scrollY, followed: change } satisfies Place, '');
    history.pushState({ hasPrevious: true } satisfies Place, '', addressOf(change));
  }
  void loadScreen();
}
