// Finds what changed inside a line: which removed line each added line replaces, and which words differ between them.
import { diffWordsWithSpace } from 'diff';

/** A stretch of a line, from `start` up to but not including `end`. */
export interface Stretch {
  start: number;
  end: number;
}

/** Comparing every removed line with every added one is quadratic, so larger runs are paired in order. */
const MAX_COMPARISONS = 400;
const MAX_LINE_CHARS = 1000;
const MAX_CHANGED_WORDS = 40;
/** If two lines share less than this, marks would cover nearly all of them, and only distract. */
const MIN_SHARED_PART = 0.35;

/** The part of the longer text that the two share at their starts and ends. */
function likeness(first: string, second: string) {
  const shortest = Math.min(first.length, second.length, MAX_LINE_CHARS);
  let [start, end] = [0, 0];
  while (start < shortest && first[start] === second[start]) start++;
  while (start + end < shortest && first.at(-1 - end) === second.at(-1 - end)) end++;
  return (start + end) / Math.max(first.length, second.length, 1);
}

/** Pairs the removed lines of one run with the added lines that replace them, keeping their order. */
export function pairLines<Line extends { text: string }>(removed: Line[], added: Line[]): [Line, Line][] {
  const isInOrder = removed.length === added.length || removed.length * added.length > MAX_COMPARISONS;
  let firstFree = 0;
  return removed.flatMap((line, index): [Line, Line][] => {
    if (isInOrder) return added[index] ? [[line, added[index]]] : [];
    const scores = added.map(({ text }, at) => (at < firstFree ? 0 : likeness(line.text.trim(), text.trim())));
    const best = scores.indexOf(Math.max(MIN_SHARED_PART, ...scores));
    if (!added[best]) return [];
    firstFree = best + 1;
    return [[line, added[best]]];
  });
}

/** The stretches of each line that the other lacks. There are none if the lines have little in common. */
export function findChangedWords(before: string, after: string) {
  const stretches: Record<'removed' | 'added', Stretch[]> = { removed: [], added: [] };
  if (Math.max(before.length, after.length) > MAX_LINE_CHARS) return stretches;
  const changes = diffWordsWithSpace(before, after, { maxEditLength: MAX_CHANGED_WORDS }) ?? [];
  const shared = changes.flatMap(({ added, removed, value }) => (added || removed ? [] : value)).join('');
  if (shared.trim().length < MIN_SHARED_PART * Math.max(before.trim().length, after.trim().length)) return stretches;

  for (const [side, otherSide, text] of [
    ['removed', 'added', before],
    ['added', 'removed', after],
  ] as const) {
    let end = 0;
    for (const change of changes.filter((change) => !change[otherSide])) {
      const start = end;
      end += change.value.length;
      if (!change[side]) continue;
      const previous = stretches[side].at(-1);
      // Changed words with only a space between them read better as one mark.
      if (previous && !text.slice(previous.end, start).trim()) previous.end = end;
      else stretches[side].push({ start, end });
    }
  }
  return stretches;
}
