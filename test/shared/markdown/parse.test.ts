import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { parse } from '../../../shared/markdown/parse.ts';
import { render } from '../../../shared/markdown/render.ts';
import { code, fence, literal } from '../../../shared/markdown/write.ts';
import { documents, wordsIn } from './documents.ts';

const shown = (markdown) => render(parse(markdown));

function linksIn(markdown) {
  const links = [];
  JSON.stringify(parse(markdown), (_, value) => {
    if (value?.link === true) links.push(value.text);
    return value;
  });
  return links;
}

describe('text that only looks like markup', () => {
  it.each([
    'Dev <dev@example.com>, a && b and List<T>',
    '<b>bold</b> <!-- note --> <script>x</script> &lt; &#x202e;',
    'one\ntwo\nthree',
    '[docs]: https://example.com/docs',
    'Edit __init__.py and snake_case_name',
    '2*3*4 and 2**8 + 2**9',
    'src/**/*.ts and lib/**/*.js',
    'C:\\Users\\ana',
    'C:\\https://example.com',
    '1. one\n5. five',
  ])('shows every character of %j', (text) => expect(shown(text)).toBe(text));

  it('shows exactly what write.ts was given', () => {
    const line = fc.string({ unit: fc.constantFrom(...'ab1 .)*_`[]<>|~&#-+=\\!(:/', 'https://x.example/') });
    fc.assert(
      fc.property(line, (text) => {
        expect(shown(literal(text))).toBe(text.trim());
        expect(shown(fence(text))).toBe(text);
        expect(shown(`a ${code(text.trim())}`)).toBe(`a ${text.trim()}`.trim());
      }),
      { seed: 1, numRuns: 2000 },
    );
  });
});

describe('styles', () => {
  it('nest', () => {
    expect(parse('**a *b* `c`** ~~d~~')[0].spans).toEqual([
      { text: 'a ', bold: true },
      { text: 'b', bold: true, italic: true },
      { text: ' ', bold: true },
      { text: 'c', bold: true, code: true },
      { text: ' ' },
      { text: 'd', strike: true },
    ]);
  });

  it('counts on in a list that repeats its first number', () => {
    expect(shown('1. a\n1. b\n1. c')).toBe('1. a\n2. b\n3. c');
  });

  it('keeps fences inside a longer fence literal, and closes one that was left open', () => {
    expect(parse('````md\n```js\nx\n```\n````\n```py\ny')).toEqual([
      { type: 'code', language: 'md', text: '```js\nx\n```' },
      { type: 'code', language: 'py', text: 'y' },
    ]);
  });
});

describe('links', () => {
  it('leaves file names alone', () => {
    expect(linksIn('See README.md, deploy.sh, main.py, www.example.com and dev@example.com')).toEqual([]);
  });

  it.each([
    ['Open https://example.com/a.', 'https://example.com/a'],
    ['(https://example.com/wiki/A_(b))', 'https://example.com/wiki/A_(b)'],
    ['**https://example.com/pkg/__init__.py**', 'https://example.com/pkg/__init__.py'],
    ['<http://localhost:3000/?a=1&b=2>', 'http://localhost:3000/?a=1&b=2'],
    ['見てhttps://example.com/a。次', 'https://example.com/a'],
    [literal('https://example.com/a_b?c=1&d=2#e'), 'https://example.com/a_b?c=1&d=2#e'],
  ])('finds the address in %j', (text, address) => expect(linksIn(text)).toEqual([address]));

  it.each([
    ['[the docs](https://example.com/d)', 'the docs (https://example.com/d)', ['https://example.com/d']],
    ['[https://example.com](https://example.com)', 'https://example.com', ['https://example.com']],
    ['![chart](https://example.com/c.png)', 'chart (https://example.com/c.png)', ['https://example.com/c.png']],
    ['[main.ts](src/main.ts)', 'main.ts (src/main.ts)', []],
    ['[me](tg://user?id=1)', 'me (tg://user?id=1)', []],
  ])('shows where %j goes', (text, plain, links) => {
    expect(shown(text)).toBe(plain);
    expect(linksIn(text)).toEqual(links);
  });

  it('links nothing but http and https', () => {
    fc.assert(
      fc.property(documents, (text) => linksIn(text).every((link) => /^https?:\/\/\S+$/.test(link))),
      { seed: 2, numRuns: 300 },
    );
  });
});

describe('tables', () => {
  const table = '| Name | 数 |\n|---|--:|\n| 日本語 | 1 |\n| abc | 200 |';

  it('become labelled rows', () => {
    expect(shown(table)).toBe('Name: 日本語\n数: 1\n\nName: abc\n数: 200');
  });

  it('line up where they fit, with CJK as two cells', () => {
    expect(render(parse(table), { columns: 11 })).toBe('Name     数\n------  ---\n日本語    1\nabc     200');
    expect(render(parse(table), { columns: 10 })).toBe(shown(table));
  });

  it('keep the cells past the header', () => {
    expect(shown('| Op | Use |\n|-|-|\n| or | `a || b` |')).toBe('Op: or\nUse: a || b');
  });
});

describe('nothing is dropped', () => {
  it.each([
    ['quotes', `${'> '.repeat(500)}deep`],
    ['lists', `${'- '.repeat(500)}deep`],
    ['emphasis', `${'*a '.repeat(20_000)}deep${' a*'.repeat(20_000)}`],
    ['brackets', `${'!['.repeat(2000)}deep${'](x)'.repeat(2000)}`],
    ['a title', '[a](https://example.com "deep")'],
    ['words after a fence', '```js title=deep\nx\n```'],
  ])('from %s', (_, text) => expect(shown(text)).toContain('deep'));

  it('from any mix of marks', () => {
    fc.assert(
      fc.property(documents, (text) => {
        const kept = render(parse(text), { code: (block) => `${block.language} ${block.text}` });
        expect(new Set(wordsIn(kept))).toEqual(new Set(wordsIn(text)));
      }),
      { seed: 3, numRuns: 2000 },
    );
  });
});
