// Keeps what a person is reading in its place while the page above it changes height.
import { closest, find } from './dom.ts';

/** Just under a file's heading, which is stuck to the top of the screen. */
const READING_LINE_PX = 56;

const topOf = (element: Element) => element.getBoundingClientRect().top;

/** Changes the page, and scrolls so that `anchor` stays under the person's finger. */
export function keepInPlace(anchor: Element, change: () => void) {
  const before = topOf(anchor);
  change();
  scrollBy(0, topOf(anchor) - before);
}

/** Scroll anchoring, for browsers that have none. Without it, each file that loads above the screen makes it jump. */
export function anchorScrolling(signal: AbortSignal) {
  const files = find('#files');
  if (!files || CSS.supports('overflow-anchor', 'auto')) return;
  let anchor: Element | null = null;
  let anchorY = 0;

  function chooseAnchor() {
    const y = READING_LINE_PX + Number.parseFloat(getComputedStyle(document.body).paddingTop);
    const under = document.elementsFromPoint(innerWidth / 2, y).find((element) => files?.contains(element));
    anchor = closest('.row, .window, .file', under ?? null);
    anchorY = anchor ? topOf(anchor) + scrollY : 0;
  }

  const observer = new ResizeObserver(() => {
    if (!anchor?.checkVisibility()) return;
    const shift = topOf(anchor) + scrollY - anchorY;
    anchorY += shift;
    if (shift) scrollBy(0, shift);
  });
  observer.observe(document.body);
  addEventListener('scroll', chooseAnchor, { signal });
  signal.addEventListener('abort', () => observer.disconnect());
}
