import fc from 'fast-check';
import { expect, it } from 'vitest';
import { parse } from '../../../shared/markdown/parse.ts';
import { render } from '../../../shared/markdown/render.ts';
import { blocksThatFit, split } from '../../../shared/markdown/split.ts';
import { fence } from '../../../shared/markdown/write.ts';
import { documents } from './documents.ts';

const FENCED = { code: ({ text, language }) => fence(text, language) };
const within = (limit, markup) => (blocks) => render(blocks, markup).length <= limit;
const pieces = (text, limit, markup) =>
  [...split(parse(text), within(limit, markup))].map((blocks) => render(blocks, markup));

it('never cuts an emoji', () => {
  const text = `a${'😀'.repeat(5000)}`;
  const sent = pieces(text, 4096);
  expect(sent.map((piece) => piece.length)).toEqual([4095, 4096, 1810]);
  expect(sent.join('')).toBe(text);
  expect(pieces('👩‍👩‍👧'.repeat(3), 20)).toEqual(['👩‍👩‍👧👩‍👩‍👧', '👩‍👩‍👧']);
});

it('gives each piece of a code block its own fence, and cuts between lines', () => {
  const body = '```js\nconst a = 1;\n```\n'.repeat(270).trimEnd();
  const sent = pieces(`\`\`\`\`md\n${body}\n\`\`\`\``, 2000, FENCED);
  expect(sent).toHaveLength(4);
  expect(sent.map((piece) => parse(piece)[0].text).join('\n')).toBe(body);
});

it('moves a block to the next message before it cuts one', () => {
  expect(pieces('first one\n\nsecond paragraph', 20)).toEqual(['first one', 'second paragraph']);
  expect(render(blocksThatFit(parse('first one\n\nsecond paragraph'), within(19)))).toBe('first one\n\nsecond ');
});

it('keeps the numbers of a list, the header of a table and the style of a span', () => {
  expect(pieces('1. aaaa\n2. bbbb\n3. cccc', 16)).toEqual(['1. aaaa\n2. bbbb', '3. cccc']);
  expect(pieces('| k |\n|-|\n| a |\n| b |', 5)).toEqual(['k: a', 'k: b']);
  expect([...split(parse('**aaaa bbbb**'), within(5))].map(([{ spans }]) => spans)).toEqual([
    [{ text: 'aaaa ', bold: true }],
    [{ text: 'bbbb', bold: true }],
  ]);
});

it('does not link part of an address', () => {
  expect(JSON.stringify([...split(parse('https://example.com.example.org'), within(19))])).not.toContain('"link":true');
});

it('fits every piece, and loses and reorders nothing', () => {
  const letters = (text) => text.replace(/[^QZ😀日本]/gu, '');
  fc.assert(
    fc.property(documents, fc.integer({ min: 40, max: 200 }), (text, limit) => {
      const sent = pieces(text, limit);
      for (const piece of sent) expect(piece.length <= limit && piece.isWellFormed()).toBe(true);
      expect(letters(sent.join(''))).toBe(letters(render(parse(text))));
    }),
    { seed: 4, numRuns: 1000 },
  );
});

it.each([
  ['words', 'word '],
  ['paragraphs', 'word\n\n'],
  ['items', '- word\n'],
  ['quoted paragraphs', '> word\n>\n'],
])('measures no more for each message of %s when there are more of them', (_, unit) => {
  function measured(count) {
    let total = 0;
    const fits = (blocks) => {
      const { length } = render(blocks);
      total += length;
      return length <= 500;
    };
    expect([...split(parse(unit.repeat(count)), fits)].length).toBeGreaterThan(5);
    return total;
  }
  expect(measured(12_000)).toBeLessThan(measured(3000) * 6);
});
