// A Markdown table of fixed widths, so that each row can be printed as soon as it is measured.
import type { Figure } from './figure.ts';

const WIDTHS = [72, 11, 34, 11, 4];

const line = (cells: string[]) => `| ${WIDTHS.map((width, at) => (cells[at] ?? '').padEnd(width)).join(' | ')} |`;

function amount(value: number, unit: string) {
  const digits = value < 1 ? 2 : value < 100 ? 1 : 0;
  return `${value.toLocaleString('en', { maximumFractionDigits: digits })} ${unit}`.trim();
}

export const HEAD = [
  line(['Figure', 'Measured', 'Floor or baseline', 'Target']),
  line(WIDTHS.map((width) => '-'.repeat(width))),
].join('\n');

export const misses = ({ value, target }: Figure) => target !== undefined && !(value <= target);

export const heading = (group: string) => line([`**${group}**`]);

export function row(figure: Figure) {
  const { name, value, unit, beside, target } = figure;
  return line([
    name,
    amount(value, unit),
    beside ? `${amount(beside.value, unit)}, ${beside.what}` : '',
    target === undefined ? '' : amount(target, unit),
    misses(figure) ? 'MISS' : '',
  ]);
}
