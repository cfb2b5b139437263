// Finds PEM private keys. Only the base64 lines are redacted, so that nobody can hide a command from an approval card
// by putting it between the BEGIN and END markers.
import { type Finder, MAX_SECRET_CHARS, REDACTION_PATTERN, type Span } from './spans.ts';

const KEY_BEGIN_MARKER = /-----(?<=BEGIN [A-Z0-9 ]{0,24}PRIVATE KEY(?: BLOCK)?-----)/g;
/** Matches an escape such as `\n`, a marker that ends the key, or a run of base64. A diff's leading `+` is skipped. */
const PEM_BODY_TOKEN = new RegExp(
  String.raw`\\+(?:u[\da-fA-F]{4}|[bfnrt/])?|(-----(?:END|BEGIN)|${REDACTION_PATTERN})|([A-Za-z0-9/](?:[A-Za-z0-9+/]|\\/){0,${MAX_SECRET_CHARS}}={0,2})`,
  'g',
);

/** A key with no END marker is taken to have ended after this many characters without a line of base64. */
const MAX_CHARS_BETWEEN_KEY_LINES = 240;
/** What may separate two lines of a key: whitespace, and any quotes, line numbers or diff signs around it. */
const KEY_LINE_SEPARATOR = /^(?:[\s\d"'+,>#*:|→-]|\\[nr]?)*$/;

const isFullKeyLine = (base64Run: string) => base64Run.length >= 40 && /[A-Z]/.test(base64Run);
/** Whether a short base64-like string is a private key's last line, rather than a word, a number or a path. */
const isLastKeyLine = (base64Run: string, nextChar: string) =>
  /^[\s"'\\-]?$/.test(nextChar) &&
  (base64Run.endsWith('=') || (base64Run.length >= 4 && /^(?!\/[a-z]{3,}\/).+[A-Z]|^[A-Z].*\d/.test(base64Run)));

/** Creates a finder for private keys. It remembers an unfinished key, so each text or stream needs its own finder. */
export function keyFinder(): Finder {
  /** The text seen since the last base64 line of a private key that has not ended yet. Undefined outside a key. */
  let textSinceKeyLine: string | undefined;

  /** Adds the key's lines to `spans`. Returns where the key ends, or the text's length if it is unfinished. */
  function readKey(text: string, from: number, earlierGap: string, spans: Span[]) {
    let lastLineEnd = from;
    let gapFromEarlierChunks = earlierGap;
    PEM_BODY_TOKEN.lastIndex = from;
    for (let match = PEM_BODY_TOKEN.exec(text); match; match = PEM_BODY_TOKEN.exec(text)) {
      const [, endMarker, base64Run] = match;
      if (endMarker || gapFromEarlierChunks.length + match.index - lastLineEnd > MAX_CHARS_BETWEEN_KEY_LINES) {
        textSinceKeyLine = undefined;
        return match.index;
      }
      if (!base64Run) continue;
      const followsKeyLine = () => KEY_LINE_SEPARATOR.test(gapFromEarlierChunks + text.slice(lastLineEnd, match.index));
      if (
        isFullKeyLine(base64Run) ||
        (isLastKeyLine(base64Run, text.charAt(PEM_BODY_TOKEN.lastIndex)) && followsKeyLine())
      ) {
        spans.push([match.index, PEM_BODY_TOKEN.lastIndex]);
        lastLineEnd = PEM_BODY_TOKEN.lastIndex;
        gapFromEarlierChunks = '';
      }
    }
    textSinceKeyLine = (gapFromEarlierChunks + text.slice(lastLineEnd)).slice(0, MAX_CHARS_BETWEEN_KEY_LINES + 1);
    return text.length;
  }

  return (text, from) => {
    const spans: Span[] = [];
    KEY_BEGIN_MARKER.lastIndex = textSinceKeyLine === undefined ? from : readKey(text, from, textSinceKeyLine, spans);
    while (KEY_BEGIN_MARKER.test(text))
      KEY_BEGIN_MARKER.lastIndex = readKey(text, KEY_BEGIN_MARKER.lastIndex, '', spans);
    return spans;
  };
}
