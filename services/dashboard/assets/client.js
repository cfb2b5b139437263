// Refreshes the page's content while its tab is visible, and keeps the reader's place in it.
import { patchNode } from './patch.js';

const mainElement = document.querySelector('main');
const offlineBanner = document.getElementById('cut-off');
const getLiveRegion = () => document.getElementById('live');
let changeEventSource;

function onRevision({ data }) {
  const [instanceId, revision] = data.split(' ');
  // If the server's instance id is not this page's, another program now holds the port, so show the offline banner.
  offlineBanner.hidden = instanceId === mainElement.dataset.instance;
  if (revision !== getLiveRegion().dataset.revision) htmx.trigger(getLiveRegion(), 'stale');
}

/** A browser allows few connections to one server, so a hidden tab closes its event stream. */
function listenForChanges() {
  changeEventSource?.close();
  if (document.hidden) return;
  changeEventSource = new EventSource(mainElement.dataset.changes);
  changeEventSource.onmessage = onRevision;
  changeEventSource.onerror = () => {
    offlineBanner.hidden = false;
  };
}

function patchLiveRegion(region, freshRegion) {
  // The menu and the search form are outside the live region, and they too must follow a change of language.
  if (freshRegion.lang !== region.lang) return location.reload();
  const focused = document.activeElement;
  patchNode(region, freshRegion);
  // A row that moved, as a session does when it is used, has lost the focus.
  if (document.activeElement !== focused) focused.focus({ preventScroll: true });
}

/** The links of the row with this key. Several rows may link to the same page, so an address alone is not enough. */
const linksOfRow = (key) => mainElement.querySelectorAll(key ? `[data-key="${CSS.escape(key)}"] a` : 'a');

/** Notes the followed link in this page's history entry, where `restoreFocus` finds it after Back. */
function rememberLink({ target }) {
  const link = target.closest('main a');
  if (!link) return;
  const followed = { href: link.href, key: link.closest('[data-key]')?.dataset.key };
  history.replaceState({ ...history.state, followed }, '');
}

function restoreFocus() {
  const { href, key } = history.state?.followed ?? {};
  [...linksOfRow(key)].find((link) => link.href === href)?.focus({ preventScroll: true });
}

htmx.defineExtension('patch', {
  handleSwap(style, region, fragment) {
    if (style !== 'patch') return false;
    patchLiveRegion(region, fragment.firstElementChild);
    return true;
  },
});
document.addEventListener('click', rememberLink);
document.addEventListener('visibilitychange', listenForChanges);
document.addEventListener('htmx:beforeRequest', (event) => {
  if (!offlineBanner.hidden) event.preventDefault();
});
// htmx does not display error responses, so reload the whole page to show the server's error page.
document.addEventListener('htmx:responseError', () => location.reload());
document.addEventListener('htmx:beforeSwap', (event) => {
  // Skip this live update while the user is clicking a link. A new row could push the link from under the pointer.
  if (event.detail.requestConfig.elt === getLiveRegion() && getLiveRegion().querySelector('a:active'))
    event.preventDefault();
});
document.addEventListener('keydown', (event) => {
  const searchBox = document.querySelector('[type=search]');
  if (event.key !== '/' || !searchBox || event.target.matches('input, select')) return;
  event.preventDefault();
  searchBox.focus();
});
restoreFocus();
listenForChanges();
