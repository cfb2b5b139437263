// Private keys. Only their base64 is secret, so a command that stands between the markers stays in sight.
import { type Finder, LONGEST, MARKED, type Span } from './spans.ts';

const BEGIN = /-----(?<=BEGIN [A-Z0-9 ]{0,24}PRIVATE KEY(?: BLOCK)?-----)/g;
/** An escape, the end of the key, or a run of base64. A leading plus is a diff's. */
const PIECE = new RegExp(
  String.raw`\\+(?:u[\da-fA-F]{4}|[bfnrt/])?|(-----(?:END|BEGIN)|${MARKED})|([A-Za-z0-9/](?:[A-Za-z0-9+/]|\\/){0,${LONGEST}}={0,2})`,
  'g',
);

/** A key that was never closed is over once this much has passed without a line of it. */
const LONGEST_GAP = 240;
/** Line breaks, with the quotes, line numbers and diff signs that may come with them. */
const LINE_BREAK = /^(?:[\s\d"'+,>#*:|→-]|\\[nr]?)*$/;

const isFullLine = (run: string) => run.length >= 40 && /[A-Z]/.test(run);
/** Whether a short run looks like a key's last line of base64, rather than a word, a number or a path. */
const isLastLine = (run: string, next: string) =>
  /^[\s"'\\-]?$/.test(next) &&
  (run.endsWith('=') || (run.length >= 4 && /^(?!\/[a-z]{3,}\/).+[A-Z]|^[A-Z].*\d/.test(run)));

/** The finder remembers an unfinished key between calls, so each text or stream needs its own. */
export function keyFinder(): Finder {
  /** The text since the last line of the unfinished key. Undefined outside a key. */
  let gap: string | undefined;

  /** Adds the key's lines to `spans`. Returns where the key ends, or the text's length if it is unfinished. */
  function readKey(text: string, from: number, before: string, spans: Span[]) {
    let last = from;
    let carried = before;
    PIECE.lastIndex = from;
    for (let match = PIECE.exec(text); match; match = PIECE.exec(text)) {
      const [, end, run] = match;
      if (end || carried.length + match.index - last > LONGEST_GAP) {
        gap = undefined;
        return match.index;
      }
      if (!run) continue;
      const adjacent = () => LINE_BREAK.test(carried + text.slice(last, match.index));
      if (isFullLine(run) || (isLastLine(run, text.charAt(PIECE.lastIndex)) && adjacent())) {
        spans.push([match.index, PIECE.lastIndex]);
        last = PIECE.lastIndex;
        carried = '';
      }
    }
    gap = (carried + text.slice(last)).slice(0, LONGEST_GAP + 1);
    return text.length;
  }

  return (text, from) => {
    const spans: Span[] = [];
    BEGIN.lastIndex = gap === undefined ? from : readKey(text, from, gap, spans);
    while (BEGIN.test(text)) BEGIN.lastIndex = readKey(text, BEGIN.lastIndex, '', spans);
    return spans;
  };
}
