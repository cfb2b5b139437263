import { html } from 'hono/html';
import type { Page } from './page.ts';

interface ChartOptions<Day> {
  title: string;
  /** The headline number of the chart: the total or average for the whole period. `remark` is its caption. */
  figure: string;
  remark: string;
  value(day: Day): number;
  /** Returns the portion of a day's bar to draw in a second colour, such as the failed runs among all runs. */
  highlightedValue?(day: Day): number;
  formatValue(value: number): string;
}

/**
 * Draws a bar chart with one bar for each day. Sizes are SVG attributes, since the content security policy forbids
 * inline styles.
 */
export function drawChart<Day extends { start: number }>(
  { format, texts }: Page,
  days: Day[],
  { title, figure, remark, value, highlightedValue, formatValue }: ChartOptions<Day>,
) {
  const highestValue = Math.max(...days.map(value));
  const slotWidth = 100 / days.length;
  const describeDay = (day: Day) => `${format.day(day.start)}: ${value(day) ? formatValue(value(day)) : '–'}`;
  function drawBar(index: number, kind: string, height: number) {
    const asPercent = (share: number) => `${share.toFixed(2)}%`;
    const barLeft = asPercent((index + 0.14) * slotWidth);
    return html`<rect class="${kind}" rx="2" x="${barLeft}" width="${asPercent(0.72 * slotWidth)}"
      y="${asPercent(100 - height)}" height="${asPercent(height)}"/>`;
  }
  const heightOf = (amount = 0) => amount && Math.max(2, (100 * amount) / highestValue);
  return html`<figure class="card chart">
    <figcaption><h3>${title}</h3><strong>${figure}</strong> <span class="${highlightedValue && 'legend'}">${remark}</span></figcaption>
    <small>${highestValue ? texts.peak(formatValue(highestValue)) : texts.nothingYet}</small>
    <svg role="img" aria-label="${title}. ${days.map(describeDay).join(', ')}">${days.map(
      (day, index) =>
        html`<g><title>${describeDay(day)}</title>${drawBar(index, 'track', 100)}${drawBar(index, 'bar', heightOf(value(day)))}${highlightedValue && drawBar(index, 'part', heightOf(highlightedValue(day)))}</g>`,
    )}</svg>
    <p class="axis"><span>${days[0] && format.day(days[0].start)}</span><span>${texts.today}</span></p>
  </figure>`;
}
