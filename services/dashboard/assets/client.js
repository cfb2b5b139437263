// Refreshes the page's content while its tab is visible, without disturbing the reader's focus or text selection.
const mainElement = document.querySelector('main');
const offlineBanner = document.getElementById('cut-off');
const liveRegion = () => document.getElementById('live');
const liveLinks = () => [...liveRegion().querySelectorAll('a')];
let changeStream;
let focusedHref;

function onRevision({ data }) {
  const [instanceId, revision] = data.split(' ');
  // If the server's instance id is not this page's, another program now holds the port, so show the offline banner.
  offlineBanner.hidden = instanceId === mainElement.dataset.instance;
  const hasSelection = !getSelection().isCollapsed && liveRegion().contains(getSelection().anchorNode);
  if (revision !== liveRegion().dataset.revision && !hasSelection) htmx.trigger(liveRegion(), 'stale');
}

/** A browser allows few connections to one server, so a hidden tab closes its event stream. */
function listenForChanges() {
  changeStream?.close();
  if (document.hidden) return;
  changeStream = new EventSource(mainElement.dataset.changes);
  changeStream.onmessage = onRevision;
  changeStream.onerror = () => {
    offlineBanner.hidden = false;
  };
}

document.addEventListener('visibilitychange', listenForChanges);
document.addEventListener('htmx:beforeRequest', (event) => {
  if (!offlineBanner.hidden) event.preventDefault();
});
// htmx does not display error responses, so reload the whole page to show the server's error page.
document.addEventListener('htmx:responseError', () => location.reload());
document.addEventListener('htmx:beforeSwap', (event) => {
  // Skip this update while the mouse is down on a link. Replacing the link before the release would lose the click.
  if (event.detail.requestConfig.elt === liveRegion() && liveRegion().querySelector('a:active')) event.preventDefault();
  focusedHref = liveLinks().find((link) => link === document.activeElement)?.href;
});
document.addEventListener('htmx:afterSwap', () => {
  liveLinks()
    .find((link) => link.href === focusedHref)
    ?.focus({ preventScroll: true });
});
document.addEventListener('keydown', (event) => {
  const searchBox = document.querySelector('[type=search]');
  if (event.key !== '/' || !searchBox || event.target.matches('input, select')) return;
  event.preventDefault();
  searchBox.focus();
});
listenForChanges();
