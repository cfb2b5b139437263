// The review page's script: signs in, shows the first screen, and hands each tap to its action.
import { CallFailed, call, currentSession, sessionEvents, setSession } from './api.ts';
import { type Actions, closest, randomId, texts } from './dom.ts';
import { forgetOldDrafts } from './drafts.ts';
import { closeMiniApp, initData, isEarlierLaunchThan, startMiniApp } from './mini-app.ts';
import { changeInAddress, goTo, loadScreen, screenActions, showFailure, showScreen, showSignedOut } from './screen.ts';
import { closeSheet, openSheet, showProblem, startSheets } from './sheets.ts';

const codeInAddress = () => new URLSearchParams(location.hash.slice(1)).get('code') ?? undefined;

const code = codeInAddress();
/** The proof works once. A repeat with the same attempt gets the same sign-in, in case the first answer was lost. */
const attempt = randomId();
let unspentProof = initData ?? code;

/** A link that a chat app or a browser only loads out of sight is not spent. */
async function untilVisible() {
  while (document.hidden) await new Promise((resolve) => addEventListener('visibilitychange', resolve, { once: true }));
}

async function start() {
  const launch = unspentProof;
  const spent = currentSession()?.launch;
  if (!launch || (spent && (launch === spent || isEarlierLaunchThan(spent)))) return loadScreen();
  // The earlier sign-in may be another account's.
  setSession(undefined);
  if (!initData) await untilVisible();
  try {
    const proof = initData ? { initData } : { code };
    const { screen, ...session } = await call('sign-in', { ...proof, attempt, change: changeInAddress() });
    setSession({ ...session, launch });
    unspentProof = undefined;
    history.replaceState(null, '', location.pathname + location.search);
    return screen ? showScreen(screen, session) : loadScreen();
  } catch (error) {
    if (!(error instanceof CallFailed)) throw error;
    return error.failure === 'unavailable' ? showFailure(error) : showSignedOut(texts.signInTitle, error.message);
  }
}

const pageActions: Actions = { reload: start, close: closeSheet, leave: closeMiniApp };

async function onClick(event: MouseEvent) {
  const link = closest('a[data-change]', event.target);
  if (link) {
    event.preventDefault();
    return goTo(link.dataset.change);
  }
  const element = closest('[data-do], [data-expand]', event.target);
  const action = { ...pageActions, ...screenActions() }[element?.dataset.do ?? 'expand'];
  if (!element || !action || element.ariaBusy) return;
  element.ariaBusy = 'true';
  try {
    await action(element);
  } catch (error) {
    if (error instanceof CallFailed && error.failure !== 'signed-out') showProblem(error.message);
    else if (!(error instanceof CallFailed || error instanceof DOMException)) throw error;
  } finally {
    element.ariaBusy = null;
  }
}

history.scrollRestoration = 'manual';
startMiniApp(() => (openSheet() ? closeSheet() : history.back()));
startSheets();
document.addEventListener('click', onClick);
// A new link to the screen that is already shown differs only in its fragment, which loads no page.
addEventListener('popstate', () => (codeInAddress() ? location.reload() : loadScreen()));
sessionEvents.addEventListener('signed-out', (event) => {
  setSession(undefined);
  showSignedOut(texts.signedOutTitle, (event as CustomEvent<string>).detail, true);
});
void start().then(forgetOldDrafts);
