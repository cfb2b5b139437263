import { html } from 'hono/html';
import type { Day } from '../store/figures.ts';
import type { Page } from './page.ts';

interface Chart {
  title: string;
  /** The total or average for the whole period. `remark` explains it. */
  figure: string;
  remark: string;
  value(day: Day): number;
  /** A part of the value that is drawn in another colour, such as the failed runs. */
  part?(day: Day): number;
  label(value: number): string;
}

/** A bar for each day. Sizes are SVG attributes, since the content security policy allows no inline style. */
export function chart({ format, texts }: Page, days: Day[], { title, figure, remark, value, part, label }: Chart) {
  const highest = Math.max(...days.map(value));
  const width = 100 / days.length;
  const describe = (day: Day) => `${format.day(day.start)}: ${value(day) ? label(value(day)) : '–'}`;
  function bar(index: number, kind: string, height: number) {
    const percent = (share: number) => `${share.toFixed(2)}%`;
    return html`<rect class="${kind}" rx="2" x="${percent((index + 0.14) * width)}" width="${percent(0.72 * width)}"
      y="${percent(100 - height)}" height="${percent(height)}"/>`;
  }
  const heightOf = (amount = 0) => amount && Math.max(2, (100 * amount) / highest);
  return html`<figure class="card chart">
    <figcaption><h3>${title}</h3><strong>${figure}</strong> <span class="${part && 'legend'}">${remark}</span></figcaption>
    <small>${highest ? texts.peak(label(highest)) : texts.nothingYet}</small>
    <svg role="img" aria-label="${title}. ${days.map(describe).join(', ')}">${days.map(
      (day, index) =>
        html`<g><title>${describe(day)}</title>${bar(index, 'track', 100)}${bar(index, 'bar', heightOf(value(day)))}${part && bar(index, 'part', heightOf(part(day)))}</g>`,
    )}</svg>
    <p class="axis"><span>${days[0] && format.day(days[0].start)}</span><span>${texts.today}</span></p>
  </figure>`;
}
