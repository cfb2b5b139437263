// Reads and writes JSON that holds megabytes in a few strings, such as a file's text or a photo, without making one
// string of the whole message. V8 needs several copies of such a string, at up to two bytes a character.
import { newId, sha256 } from '../../../shared/base/ids.ts';
import { freeCopiesOf } from './garbage.ts';

/** A string of at least this length is kept out of its message's text. */
export const LONG_STRING_LENGTH = 2 ** 20;
const PIECE_CHARS = 32 * 1024;
/** Holds the place of a long string in a message's text. It never leaves this file, so no agent can send it. */
const MARKER = newId();

const [QUOTE, BACKSLASH] = Buffer.from('"\\');
const BYTES_AFTER_VALUE = [...Buffer.from(',}]')];

/** Yields the value's JSON and a newline, in pieces. A value with no long string is one piece. */
export function* jsonLinePieces(value: object) {
  const longStrings: string[] = [];
  const outline = JSON.stringify(value, (_, field) => {
    if (typeof field !== 'string' || field.length < LONG_STRING_LENGTH) return field;
    longStrings.push(field);
    return MARKER;
  });
  for (const [index, part] of `${outline}\n`.split(MARKER).entries()) {
    yield part;
    const text = longStrings[index] ?? '';
    // A surrogate pair that is cut in two becomes two escapes, which a parser joins again.
    for (let start = 0; start < text.length; start += PIECE_CHARS)
      yield JSON.stringify(text.slice(start, start + PIECE_CHARS)).slice(1, -1);
  }
}

/** Where each long string value starts and ends in JSON, with its quotes. A key is followed by `:`, and is left out. */
function findLongStrings(json: Buffer) {
  const spans: [start: number, end: number][] = [];
  for (let start = 0; start < json.length; start++) {
    if (json[start] !== QUOTE) continue;
    let end = start + 1;
    while (end < json.length && json[end] !== QUOTE) end += json[end] === BACKSLASH ? 2 : 1;
    if (end - start > LONG_STRING_LENGTH && BYTES_AFTER_VALUE.includes(json[end + 1] ?? 0))
      spans.push([start, end + 1]);
    start = end;
  }
  return spans;
}

function parseLongString(literal: Buffer): string {
  freeCopiesOf(literal.length);
  return JSON.parse(literal.toString());
}

/**
 * Creates a function like `JSON.parse` for a series of messages. An agent repeats an edit's text within a message and
 * in the next one, and the function holds that text in memory only once.
 */
export function createJsonParser() {
  /** The long strings of the latest message, by their markers. */
  let longStrings = new Map<unknown, string>();
  return (json: Buffer) => {
    const previousStrings = longStrings;
    longStrings = new Map();
    const spans = json.length > LONG_STRING_LENGTH ? findLongStrings(json) : [];
    if (!spans.length) return JSON.parse(json.toString());
    let outline = '';
    let copiedEnd = 0;
    for (const [start, end] of spans) {
      const literal = json.subarray(start, end);
      const marker = MARKER + sha256(literal);
      longStrings.set(marker, longStrings.get(marker) ?? previousStrings.get(marker) ?? parseLongString(literal));
      outline += `${json.toString('utf8', copiedEnd, start)}"${marker}"`;
      copiedEnd = end;
    }
    return JSON.parse(outline + json.toString('utf8', copiedEnd), (_, field) => longStrings.get(field) ?? field);
  };
}
