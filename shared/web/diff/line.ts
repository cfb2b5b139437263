// Draws the text of one line of code, with its colours and its changed words. The runner has already made any
// invisible character in it visible.
import { html } from 'hono/html';
import type { Language } from '../../base/catalogue.ts';
import type { Coloured } from './colours.ts';
import type { CodeRow } from './rows.ts';
import { diffTexts } from './texts.ts';
import { findChangedWords, type Stretch } from './words.ts';

/** The rest of a longer line is folded away, so that one minified line does not fill a hundred screens. */
const UNFOLDED_PART = /^.{1000}(?=.{200})/su;
/** diff.css has a rule for each even indent up to this. A deeper hanging indent would leave a phone no room for code. */
const MAX_INDENT = 12;

/** Cuts a range of a text at the edges of `stretches`, which are in order, and draws each part with the one it is in. */
function drawParts<Part extends Stretch, Drawn>(
  stretches: Part[],
  { start: from, end: to }: Stretch,
  drawPart: (part: Stretch, stretch?: Part) => Drawn,
) {
  const parts: Drawn[] = [];
  let position = from;
  for (const stretch of stretches) {
    const [start, end] = [Math.max(stretch.start, from), Math.min(stretch.end, to)];
    if (start >= end) continue;
    parts.push(drawPart({ start: position, end: start }), drawPart({ start, end }, stretch));
    position = end;
  }
  return [...parts, drawPart({ start: position, end: to })];
}

function changedWordsOf({ kind, text, partner }: CodeRow) {
  if (partner === undefined) return [];
  return kind === 'added' ? findChangedWords(partner, text).added : findChangedWords(text, partner).removed;
}

export function drawLine(row: CodeRow, colours: Coloured[], language: Language) {
  const { text } = row;
  const end = UNFOLDED_PART.exec(text)?.[0].length ?? text.length;
  const drawColoured = (part: Stretch) =>
    drawParts(colours, part, ({ start, end }, coloured) =>
      coloured ? html`<span class="${coloured.colour}">${text.slice(start, end)}</span>` : text.slice(start, end),
    );
  const unfolded = drawParts(changedWordsOf(row), { start: 0, end }, (part, changed) =>
    changed ? html`<mark>${drawColoured(part)}</mark>` : drawColoured(part),
  );
  const foldLabel = end < text.length && diffTexts[language].moreCharacters(text.length - end);
  const folded = foldLabel && html`<details><summary aria-label="${foldLabel}"></summary>${text.slice(end)}</details>`;
  const leadingSpace = /^[ \t]*/.exec(text.slice(0, MAX_INDENT))?.[0].replaceAll('\t', '  ') ?? '';
  const indent = Math.min(MAX_INDENT, leadingSpace.length - (leadingSpace.length % 2));
  return html`<code data-indent="${indent}">${unfolded}${folded}</code>`;
}
