// Keeps what a person is reading in its place while the page above it changes height.
import { closest } from './dom.ts';

/** Just under a file's heading, which is stuck to the top of the screen. */
const READING_LINE_PX = 56;

const topOf = (element: Element) => element.getBoundingClientRect().top;

/** Changes the page, and scrolls so that `anchor` stays under the person's finger. */
export function keepInPlace(anchor: Element, change: () => void) {
  const before = topOf(anchor);
  change();
  scrollBy(0, topOf(anchor) - before);
}

/**
 * Scroll anchoring. Safari has none, and Chromium's lets the page jump as files load above the screen, so the styles
 * turn it off. Returns a function to call right after changing rows, since a scroll before the next frame would hide
 * that change from the observer.
 */
export function anchorScrolling(signal: AbortSignal) {
  let anchor: Element | null = null;
  let anchorY = 0;

  function chooseAnchor() {
    const y = READING_LINE_PX + Number.parseFloat(getComputedStyle(document.body).paddingTop);
    const under = document.elementsFromPoint(innerWidth / 2, y).find((element) => element.closest('#files'));
    anchor = closest('.row, .window, .file', under ?? null);
    anchorY = anchor ? topOf(anchor) + scrollY : 0;
  }

  function holdPlace() {
    if (!anchor?.checkVisibility()) return;
    const shift = topOf(anchor) + scrollY - anchorY;
    if (Math.abs(shift) < 1) return;
    anchorY += shift;
    scrollBy(0, shift);
  }

  const observer = new ResizeObserver(holdPlace);
  observer.observe(document.body);
  addEventListener('scroll', chooseAnchor, { signal });
  signal.addEventListener('abort', () => observer.disconnect());
  return holdPlace;
}
