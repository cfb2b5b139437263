import fc from 'fast-check';
import { expect, it } from 'vitest';
import { fits, format } from '../../../services/channel-signal/format.ts';
import { parse } from '../../../shared/markdown/parse.ts';
import { render } from '../../../shared/markdown/render.ts';
import { documents, wordsIn } from '../../shared/markdown/documents.ts';

const SEED = { seed: 17, numRuns: 200 };
const rangesOf = (textStyle: string[]) =>
  textStyle
    .map((range) => range.split(':'))
    .map(([start, length, style]) => ({ start: +start, end: +start + +length, style }));

it.each([
  ['# Title\n\n😀 ***both***', 'Title\n\n😀 both', ['0:5:BOLD', '10:4:BOLD', '10:4:ITALIC']],
  ['- a\n- `b`\n\n> c', '• a\n• b\n\n> c', ['6:1:MONOSPACE']],
  ['```js\nlet a = *b*;\n```', 'let a = *b*;', ['0:12:MONOSPACE']],
  ['[docs](https://example.com/a)', 'docs (https://example.com/a)', []],
  ['| a | 名前 |\n|-|-|\n| 10 | x |', 'a   名前\n--  ----\n10  x', ['0:21:MONOSPACE']],
  ['a\ufdd0b\ufdd0 \ud83d', 'a\ufffdb\ufffd \ufffd', []],
  ['', '…', []],
])('writes %j as text and ranges', (markdown, message, textStyle) => {
  expect(format({ blocks: parse(markdown) })).toEqual({ message, textStyle });
});

it('keeps every word of any document, and every range on whole characters inside the text', () => {
  const property = fc.property(documents, (markdown) => {
    const blocks = parse(markdown);
    const { message, textStyle } = format({ blocks });
    expect(new Set(wordsIn(message))).toEqual(new Set(wordsIn(render(blocks))));
    for (const { start, end } of rangesOf(textStyle)) {
      expect(start < end && end <= message.length).toBe(true);
      expect(message.slice(start, end)).not.toMatch(/\p{Cs}/u);
    }
  });
  fc.assert(property, SEED);
});

it('styles exactly the characters of the spans that have the style', () => {
  const text = fc.string({ unit: fc.constantFrom(...'ab*_`\n🎉'), minLength: 1, maxLength: 6 });
  const span = fc.record({ text, bold: fc.boolean(), code: fc.boolean() });
  const property = fc.property(fc.array(span, { maxLength: 6 }), (given) => {
    const spans = [{ text: 'x', bold: false, code: false }, ...given];
    const { message, textStyle } = format({ blocks: [{ type: 'paragraph', spans }] });
    const styled = (name: string) =>
      rangesOf(textStyle).flatMap(({ start, end, style }) => (style === name ? message.slice(start, end) : []));
    expect(styled('BOLD')).toEqual(spans.flatMap(({ text, bold }) => (bold ? text : [])));
    expect(styled('MONOSPACE')).toEqual(spans.flatMap(({ text, code }) => (code ? text : [])));
  });
  fc.assert(property, SEED);
});

it('measures in bytes, so that no card hides its end behind "Read more"', () => {
  const blocks = parse('語'.repeat(700));
  expect((['card', 'answer'] as const).map((kind) => fits({ kind, blocks, plain: false }))).toEqual([false, true]);
});
