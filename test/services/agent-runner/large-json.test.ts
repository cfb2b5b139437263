import fc from 'fast-check';
import { expect, it } from 'vitest';
import {
  createJsonParser,
  jsonLinePieces,
  LONG_STRING_LENGTH,
} from '../../../services/agent-runner/base/large-json.ts';

const parseJsonBytes = createJsonParser();
const awkwardText = fc.string({ unit: fc.constantFrom(...'a"\\\n,:}é注🙂', '\ud800'), minLength: 1, maxLength: 9 });
const lengthen = (text: string) => text.repeat(LONG_STRING_LENGTH / text.length + 1);
const messageOf = (long: string, otherLong: string, short: string) => ({
  short,
  long,
  list: [long, short, { otherLong }],
  [otherLong]: short,
});
/** A failed comparison of the values themselves would print megabytes. */
const isSameJson = (first: unknown, second: unknown) => JSON.stringify(first) === JSON.stringify(second);

it('reads and writes any long strings as JSON does', () => {
  const agreesWithJson = (first: string, second: string, short: string) => {
    const message = messageOf(lengthen(first), lengthen(second), short);
    const line = Buffer.concat([...jsonLinePieces(message)].map((piece) => Buffer.from(piece)));
    expect(line.indexOf('\n')).toBe(line.length - 1);
    expect(isSameJson(JSON.parse(line.toString()), message)).toBe(true);
    // The second reading takes its long strings from the first.
    for (const parsed of [parseJsonBytes(line), parseJsonBytes(line)]) expect(isSameJson(parsed, message)).toBe(true);
  };
  fc.assert(fc.property(awkwardText, awkwardText, awkwardText, agreesWithJson), {
    seed: 1,
    numRuns: 4,
    endOnFailure: true,
  });
});

it('writes a long string in small pieces, and any other message in one', () => {
  const pieces = [...jsonLinePieces({ data: lengthen('a') })];
  expect(Math.max(...pieces.map(({ length }) => length))).toBeLessThan(LONG_STRING_LENGTH / 10);
  expect([...jsonLinePieces({ text: 'hello' })]).toEqual(['{"text":"hello"}\n']);
});

it('refuses a long string that JSON refuses', () => {
  const long = lengthen('a');
  for (const json of [`["${long}\\x"]`, `["${long}\t"]`, `["${long}`, `["${long}",]`])
    expect(() => parseJsonBytes(Buffer.from(json))).toThrow(SyntaxError);
});
