// Draws diffs as HTML for diff.css. Any window of a file's rows can be drawn, in time that depends only on the window.
import { html } from 'hono/html';
import type { Language } from '../../base/catalogue.ts';
import type { Coloured } from './colours.ts';
import { drawLine } from './line.ts';
import { type PatchPart, splitDiff } from './patch.ts';
import { type CodeRow, type FileDiff, type Gap, type Row, readDiff } from './rows.ts';
import { diffTexts } from './texts.ts';
import { colourWindow } from './window.ts';

export interface Look {
  language: Language;
  /** Whether line numbers are buttons, and gaps have buttons that expand them. The page's script makes them work. */
  isInteractive?: boolean;
}

/** `down` shows the first lines of a gap, and `up` its last. `all` is offered for a small gap. */
export const DIRECTIONS = ['down', 'up', 'all'] as const;
type Direction = (typeof DIRECTIONS)[number];

const LINES_PER_EXPANSION = 20;
/** A gap of up to this many lines opens at once. */
const SMALL_GAP_LINES = 30;

function drawCodeRow(row: CodeRow, colours: Coloured[], { language, isInteractive }: Look) {
  const [side, line] = row.kind === 'removed' ? ['old', row.oldLine] : ['new', row.newLine];
  const number = isInteractive
    ? html`<button class="number" tabindex="-1" aria-label="${diffTexts[language].line[row.kind](line)}">${line}</button>`
    : html`<span class="number">${line}</span>`;
  return html`<div class="row ${row.kind}" data-side="${side}" data-line="${line}">${number}${drawLine(row, colours, language)}</div>`;
}

/** The first and last line that expanding the gap in this direction shows. */
function linesShownBy(direction: Direction, { from, to }: Pick<Gap, 'from' | 'to'>): [number, number] {
  if (to - from < SMALL_GAP_LINES) return [from, to];
  return direction === 'up' ? [to - LINES_PER_EXPANSION + 1, to] : [from, from + LINES_PER_EXPANSION - 1];
}

function drawGap(gap: Gap, { afterLines }: FileDiff, { language, isInteractive }: Look) {
  const { from, to, heading } = gap;
  const texts = diffTexts[language];
  const isSmall = to - from < SMALL_GAP_LINES;
  const isOffered = {
    all: isSmall,
    down: !isSmall && from > 1,
    up: !isSmall && (from === 1 || to !== afterLines?.length),
  };
  const buttons = DIRECTIONS.filter((direction) => isInteractive && afterLines && isOffered[direction]).map(
    (direction) =>
      html`<button data-expand="${direction}" aria-label="${texts.show(...linesShownBy(direction, gap))}"></button>`,
  );
  return html`<div class="gap" data-from="${from}" data-to="${to}">${buttons}<span>${texts.gap(from, to)}</span>${heading && html`<code>${heading}</code>`}</div>`;
}

/** Draws the rows from `from` up to but not including `to`. They belong inside an element of class `diff`. */
export function drawRows(diff: FileDiff, look: Look, from = 0, to = diff.rows.length) {
  const coloursByRow = colourWindow(diff, from, Math.min(to, diff.rows.length));
  function drawRow(row: Row) {
    if (row.kind === 'gap') return drawGap(row, diff, look);
    if (row.kind === 'note') return html`<div class="note">${row.text}</div>`;
    if (row.kind === 'noNewline') return html`<div class="note quiet">${diffTexts[look.language].noNewline}</div>`;
    return drawCodeRow(row, coloursByRow.get(row) ?? [], look);
  }
  return html`${diff.rows.slice(from, to).map(drawRow)}`;
}

/**
 * Draws what replaces a gap when it is expanded: some of its lines, and a gap for the rest. Returns undefined unless
 * the diff hides all of the lines from `from` to `to`.
 */
export function expandGap(
  diff: FileDiff,
  look: Look,
  { from, to, direction }: { from: number; to: number; direction: Direction },
) {
  const gap = diff.rows.find((row): row is Gap => row.kind === 'gap' && row.from <= from && to <= row.to);
  if (!gap || !diff.afterLines || from > to) return undefined;
  const [first, last] = linesShownBy(direction, { from, to });
  const shownRows = diff.afterLines
    .slice(first - 1, last)
    .map((text, index): Row => ({ kind: 'same', text, oldLine: 0, newLine: first + index }));
  // The first row is not drawn. It tells the highlighter which lines lie above.
  const rows: Row[] = [
    { ...gap, from: 1, to: from - 1 },
    ...(first > from ? [{ ...gap, from, to: first - 1, heading: '' }] : []),
    ...shownRows,
    ...(last < to ? [{ ...gap, from: last + 1, to, heading: to === gap.to ? gap.heading : '' }] : []),
  ];
  return drawRows({ ...diff, rows }, look, 1);
}

export const drawCounts = ({ added, removed }: { added: number; removed: number }) =>
  html`<span class="counts">${added > 0 && html`<span class="good">+${added}</span>`} ${removed > 0 && html`<span class="bad">−${removed}</span>`}</span>`;

function drawFileHeader(part: PatchPart, language: Language) {
  const { path, oldPath, status } = part;
  const statusLabel = status && status !== 'modified' && diffTexts[language].statuses[status];
  return html`<header><strong>${oldPath && html`<bdi>${oldPath}</bdi> → `}<bdi>${path}</bdi></strong> ${statusLabel && html`<small>${statusLabel}</small>`} ${drawCounts(part)}</header>`;
}

/** Draws a whole diff of any number of files, with any other text that is in it. */
export const drawDiff = (text: string, language: Language) =>
  html`<div class="diff boxed">${splitDiff(text).map((part) => [
    part.path !== undefined && drawFileHeader(part, language),
    drawRows(readDiff(part), { language }),
  ])}</div>`;
