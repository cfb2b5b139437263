// Refreshes the page's content while its tab is visible, without disturbing the reader's focus or text selection.
const mainElement = document.querySelector('main');
const offlineBanner = document.getElementById('cut-off');
const getLiveRegion = () => document.getElementById('live');
const getLiveRegionLinks = () => [...getLiveRegion().querySelectorAll('a')];
let changeEventSource;
let focusedHref;

function onRevision({ data }) {
  const [instanceId, revision] = data.split(' ');
  // If the server's instance id is not this page's, another program now holds the port, so show the offline banner.
  offlineBanner.hidden = instanceId === mainElement.dataset.instance;
  const hasSelection = !getSelection().isCollapsed && getLiveRegion().contains(getSelection().anchorNode);
  if (revision !== getLiveRegion().dataset.revision && !hasSelection) htmx.trigger(getLiveRegion(), 'stale');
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

document.addEventListener('visibilitychange', listenForChanges);
document.addEventListener('htmx:beforeRequest', (event) => {
  if (!offlineBanner.hidden) event.preventDefault();
});
// htmx does not display error responses, so reload the whole page to show the server's error page.
document.addEventListener('htmx:responseError', () => location.reload());
document.addEventListener('htmx:beforeSwap', (event) => {
  // Skip this live update while the user is clicking a link. Replacing the link mid-click would lose the click.
  if (event.detail.requestConfig.elt === getLiveRegion() && getLiveRegion().querySelector('a:active'))
    event.preventDefault();
  focusedHref = getLiveRegionLinks().find((link) => link === document.activeElement)?.href;
});
document.addEventListener('htmx:afterSwap', () => {
  getLiveRegionLinks()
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
