// Fills in files and rows as they near the screen, and expands context.
import { html } from 'hono/html';
import { type Api, MAX_PARTS, type Part } from '../common/api.ts';
import { anchorScrolling } from './anchor.ts';
import { CallFailed, call, pause } from './api.ts';
import { type Actions, closest, find, findAll, texts, toNodes } from './dom.ts';

const RETRY_MS = 2000;
/** Drawing goes on in the next frame once it has taken this long. */
const FRAME_BUDGET_MS = 6;

function partOf(element: HTMLElement): Part {
  const { start } = element.dataset;
  return { file: Number(closest('.file', element)?.dataset.file), from: start ? Number(start) : undefined };
}

/** A pending element is a whole file or a window of rows. */
const bodyOf = (element: HTMLElement) => find(':scope > .diff', element) ?? element;

const distanceOf = (element: HTMLElement) => {
  const { top, bottom } = element.getBoundingClientRect();
  return Math.max(0, top, -2 * bottom);
};

export function startLoader(change: string, onRows: (within: HTMLElement) => void, signal: AbortSignal) {
  const holdPlace = anchorScrolling(signal);
  const near = new Set<HTMLElement>();
  /** An image can take seconds, so images have a queue of their own. */
  const busyQueues = new Set<string>();
  const queueOf = (element: HTMLElement) => (element.dataset.pending === 'image' ? 'images' : 'text');

  const observer = new IntersectionObserver(
    (entries) => {
      for (const { target, isIntersecting } of entries) {
        near[isIntersecting ? 'add' : 'delete'](target as HTMLElement);
        target.classList.toggle('is-near', isIntersecting);
      }
      holdPlace();
      wake();
    },
    // With the document as the root, the margin also holds inside a frame.
    { root: document, rootMargin: '200% 0px 500%' },
  );
  signal.addEventListener('abort', () => observer.disconnect());

  function adopt(within: HTMLElement) {
    for (const element of findAll('[data-rows]', within)) {
      // The policy forbids style attributes, but a script may set styles.
      element.style.setProperty('--rows', element.dataset.rows ?? '');
      observer.observe(element);
    }
    onRows(within);
  }

  function fill(element: HTMLElement, content: unknown) {
    delete element.dataset.pending;
    bodyOf(element).replaceChildren(toNodes(content));
    adopt(bodyOf(element));
  }

  async function fillAll(elements: HTMLElement[], contents: unknown[]) {
    let deadline = performance.now() + FRAME_BUDGET_MS;
    for (const [index, element] of elements.entries()) {
      fill(element, contents[index]);
      holdPlace();
      if (performance.now() < deadline) continue;
      await new Promise(requestAnimationFrame);
      deadline = performance.now() + FRAME_BUDGET_MS;
    }
  }

  /** One request at a time for each queue, so that a fling asks only for the place where it ends. */
  async function work(queue: string) {
    if (busyQueues.has(queue)) return;
    busyQueues.add(queue);
    while (!signal.aborted) {
      const batch = [...near]
        .filter((element) => queueOf(element) === queue && element.dataset.pending && !element.matches('.folded'))
        .sort((a, b) => distanceOf(a) - distanceOf(b))
        .slice(0, queue === 'images' ? 1 : MAX_PARTS);
      if (!batch.length) break;
      try {
        await fillAll(batch, (await call('parts', { change, parts: batch.map(partOf) }, signal)).html);
      } catch (error) {
        if (signal.aborted) break;
        if (!(error instanceof CallFailed)) throw error;
        const retry = html`<button class="action" data-do="loadAgain">${texts.retry}</button>`;
        const failure = `<div class="callout warn"><div>${error.message}</div>${retry}</div>`;
        await (error.failure === 'refused'
          ? fillAll(
              batch,
              batch.map(() => failure),
            )
          : pause(RETRY_MS));
      }
    }
    busyQueues.delete(queue);
  }

  function wake() {
    for (const queue of ['text', 'images']) void work(queue);
  }

  async function expand(button: HTMLElement) {
    const gap = closest('.gap', button);
    const rowWindow = closest('.window', gap);
    if (!gap || !rowWindow) return;
    const direction = button.dataset.expand as Api['context']['params']['direction'];
    const range = { from: Number(gap.dataset.from), to: Number(gap.dataset.to), direction };
    const rows = toNodes((await call('context', { change, file: partOf(gap).file, ...range }, signal)).html);
    const nextFocus =
      find(`[data-expand="${direction}"]`, rows) ?? find('[data-expand]', rows) ?? find('.number', rows);
    if (!gap.isConnected) return;
    gap.replaceWith(rows);
    onRows(rowWindow);
    nextFocus?.focus({ preventScroll: true });
  }

  const actions: Actions = {
    expand,
    loadAgain(button) {
      const element = closest('.window, .file', button);
      if (!element) return;
      bodyOf(element).replaceChildren();
      element.dataset.pending = 'text';
      wake();
    },
  };
  return { adopt, actions, wake };
}
