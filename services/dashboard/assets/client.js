// Keeps a page live while it is in view, without taking the reader's focus or selection.
const main = document.querySelector('main');
const cutOff = document.getElementById('cut-off');
const live = () => document.getElementById('live');
const links = () => [...live().querySelectorAll('a')];
let changes;
let focused;

function hear({ data }) {
  const [proof, mark] = data.split(' ');
  // Without the proof, some other program now holds the port.
  cutOff.hidden = proof === main.dataset.proof;
  const reading = !getSelection().isCollapsed && live().contains(getSelection().anchorNode);
  if (mark !== live().dataset.mark && !reading) htmx.trigger(live(), 'stale');
}

/** A browser allows few connections to one address, so a hidden tab gives its own back. */
function listen() {
  changes?.close();
  if (document.hidden) return;
  changes = new EventSource(main.dataset.changes);
  changes.onmessage = hear;
  changes.onerror = () => {
    cutOff.hidden = false;
  };
}

document.addEventListener('visibilitychange', listen);
document.addEventListener('htmx:beforeRequest', (event) => cutOff.hidden || event.preventDefault());
// The whole page says what went wrong.
document.addEventListener('htmx:responseError', () => location.reload());
document.addEventListener('htmx:beforeSwap', (event) => {
  // A link that is replaced between press and release gets no click.
  if (event.detail.requestConfig.elt === live() && live().querySelector('a:active')) event.preventDefault();
  focused = links().find((link) => link === document.activeElement)?.href;
});
document.addEventListener('htmx:afterSwap', () => {
  links()
    .find((link) => link.href === focused)
    ?.focus({ preventScroll: true });
});
document.addEventListener('keydown', (event) => {
  const search = document.querySelector('[type=search]');
  if (event.key !== '/' || !search || event.target.matches('input, select')) return;
  event.preventDefault();
  search.focus();
});
listen();
