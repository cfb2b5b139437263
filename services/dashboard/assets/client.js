// Keeps a page live while it is in view, without taking the reader's focus or selection.
const main = document.querySelector('main');
const offlineBanner = document.getElementById('cut-off');
const live = () => document.getElementById('live');
const links = () => [...live().querySelectorAll('a')];
let changes;
let focusedHref;

function onRevision({ data }) {
  const [instanceId, revision] = data.split(' ');
  // A different id means that another program now holds the port.
  offlineBanner.hidden = instanceId === main.dataset.instance;
  const hasSelection = !getSelection().isCollapsed && live().contains(getSelection().anchorNode);
  if (revision !== live().dataset.revision && !hasSelection) htmx.trigger(live(), 'stale');
}

/** A browser allows few connections to one server, so a hidden tab closes its event stream. */
function listen() {
  changes?.close();
  if (document.hidden) return;
  changes = new EventSource(main.dataset.changes);
  changes.onmessage = onRevision;
  changes.onerror = () => {
    offlineBanner.hidden = false;
  };
}

document.addEventListener('visibilitychange', listen);
document.addEventListener('htmx:beforeRequest', (event) => {
  if (!offlineBanner.hidden) event.preventDefault();
});
// Reloading shows the server's error page.
document.addEventListener('htmx:responseError', () => location.reload());
document.addEventListener('htmx:beforeSwap', (event) => {
  // Postpones the update while a link is pressed, since a link that is replaced before the release gets no click.
  if (event.detail.requestConfig.elt === live() && live().querySelector('a:active')) event.preventDefault();
  focusedHref = links().find((link) => link === document.activeElement)?.href;
});
document.addEventListener('htmx:afterSwap', () => {
  links()
    .find((link) => link.href === focusedHref)
    ?.focus({ preventScroll: true });
});
document.addEventListener('keydown', (event) => {
  const search = document.querySelector('[type=search]');
  if (event.key !== '/' || !search || event.target.matches('input, select')) return;
  event.preventDefault();
  search.focus();
});
listen();
