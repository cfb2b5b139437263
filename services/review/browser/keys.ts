// A diff's lines by keyboard. Each file has one line in the tab order, and the arrow keys move to the others.
import { closest, find, findAll } from './dom.ts';

const STEPS: Record<string, number> = { ArrowUp: -1, ArrowDown: 1 };

/** Puts the first line of each file that has rows in `within` in the tab order, unless another line is there already. */
export function addTabStops(within: HTMLElement) {
  const ownFile = closest('.file', within);
  for (const file of ownFile ? [ownFile] : findAll('.file:not([data-pending])', within))
    if (!find('.number[tabindex="0"]', file)) find('.number', file)?.setAttribute('tabindex', '0');
}

export function moveByArrow(event: KeyboardEvent) {
  const [number, step] = [closest('.number', event.target), STEPS[event.key]];
  const file = closest('.file', number);
  if (!number || !file || !step) return;
  const numbers = findAll('.number', file);
  const next = numbers[numbers.indexOf(number) + step];
  if (!next) return;
  event.preventDefault();
  for (const each of findAll('.number[tabindex="0"]', file)) each.tabIndex = -1;
  next.tabIndex = 0;
  next.focus({ preventScroll: true });
  next.scrollIntoView({ block: 'nearest' });
}
