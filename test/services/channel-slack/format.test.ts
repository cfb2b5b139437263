import fc from 'fast-check';
import { expect, it } from 'vitest';
import { blocksOf, fitsInOneMessage, notificationOf } from '../../../services/channel-slack/format.ts';
import { escapeMarkup, readMarkup, withoutMention } from '../../../services/channel-slack/markup.ts';
import { parse } from '../../../shared/markdown/parse.ts';
import { render } from '../../../shared/markdown/render.ts';
import { split } from '../../../shared/markdown/split.ts';
import { fence } from '../../../shared/markdown/write.ts';
import { documents, wordsIn } from '../../shared/markdown/documents.ts';
import { readMessage } from '../../support/fakes/slack/blocks.ts';

const SEEDED = { seed: 17, numRuns: 100 };
const toBlocks = (markdown: string) => blocksOf({ blocks: parse(markdown), plain: false }, { hasLinks: true });

/** Each message as it reads, once the fake has accepted it. */
const messages = (markdown: string, fields = {}) =>
  [...split(parse(markdown), (blocks) => fitsInOneMessage({ blocks, plain: false, ...fields }))].map((blocks) =>
    readMessage({ text: notificationOf(blocks), blocks: blocksOf({ blocks, ...fields }, { hasLinks: true }) }),
  );

it.each([
  'Dev <dev@example.com> ran a && b on List<T>, not &lt;T&gt;',
  'README.md, deploy.sh, main.py and __init__.py',
  '<!channel> <!here> <@U0OWNER0001> <!subteam^S01> <#C0ROOM00001> @everyone a:smile:b',
])('shows every character of %s, and makes nothing of it', (text) => {
  for (const plain of [false, true])
    expect(messages(text, { plain })).toEqual([{ text, buttons: [], mentions: [], links: [] }]);
});

it('shows where a link goes, and makes none of an address in Slack itself', () => {
  const url = 'https://example.com/a_b_c';
  expect(messages(`[docs](${url})`)).toMatchObject([{ text: `docs (${url})`, links: [{ url, label: url }] }]);
  for (const { url, label } of messages('<https://evil.example/|https://bank.example>')[0].links)
    expect(label).toBe(url);
  expect(messages('https://shop.slack.com/archives/C01/p1')[0].links).toEqual([]);
});

it('keeps styles, and uses Slack’s own lists, quotes and code blocks', () => {
  const text = (text: string, style?: object) => ({ type: 'text', text, style });
  const section = (...elements: object[]) => ({ type: 'rich_text_section', elements });
  expect(toBlocks('# Plan\n\n*slanted* `a*b`\n\n- one\n- two\n\n> said\n\n```js\nx < 1\n```')[0].elements).toEqual([
    section(
      text('Plan', { bold: true }),
      text('\n\n'),
      text('slanted', { italic: true }),
      text(' '),
      text('a*b', { code: true }),
    ),
    { type: 'rich_text_list', style: 'bullet', elements: [section(text('one')), section(text('two'))] },
    { type: 'rich_text_quote', elements: [text('said')] },
    { type: 'rich_text_preformatted', elements: [text('x < 1')] },
  ]);
});

it('keeps the numbers and the code of a list that Slack cannot nest', () => {
  expect(messages('3. Build\n   - fast\n4. Run\n   ```\n   npm test\n   ```')[0].text).toBe(
    '3. Build\n    • fast\n4. Run\nnpm test',
  );
});

it('aligns a narrow table, and labels the cells of a wide one', () => {
  expect(messages('| a | b |\n|---|---|\n| 日本 | 2 |')[0].text).toBe('a     b\n----  -\n日本  2');
  const wide = 'x'.repeat(50);
  expect(messages(`| a | b |\n|---|---|\n| 1 | ${wide} |\n| 2 | y |`)[0].text).toBe(`a: 1\nb: ${wide}\n\na: 2\nb: y`);
});

it('splits 5,000 emoji between characters', () => {
  const text = `a${'🎉'.repeat(5000)}`;
  const pieces = messages(text).map((message) => message.text);
  expect(pieces.length).toBeGreaterThan(1);
  expect(pieces.filter((piece) => /\p{Surrogate}/u.test(piece))).toEqual([]);
  expect(pieces.join('')).toBe(text);
});

it('fits a command of 6,000 characters on one card, with the most buttons that a card has', () => {
  const command = 'a<b && '.repeat(857);
  const buttons = Array.from({ length: 25 }, (_, index) => ({
    label: `${index} ${'x'.repeat(90)}`,
    data: 'd'.repeat(64),
  }));
  const [card, ...rest] = messages(fence(command), { buttons });
  expect([card.text, card.buttons.length, rest]).toEqual([command, 25, []]);
});

it('loses no word of any document, and sends only what Slack accepts', () => {
  fc.assert(
    fc.property(documents, fc.boolean(), (markdown, plain) => {
      const shown = messages(markdown, { plain });
      const words = new Set(wordsIn(shown.map(({ text }) => text).join('\n')));
      expect(wordsIn(render(parse(markdown))).filter((word) => !words.has(word))).toEqual([]);
      expect(shown.flatMap(({ mentions }) => mentions)).toEqual([]);
      expect(shown.flatMap(({ links }) => links).filter(({ url, label }) => url !== label)).toEqual([]);
    }),
    SEEDED,
  );
});

it.each([
  ['see <http://README.md|README.md> and <mailto:a@b.com|a@b.com>', 'see README.md and a@b.com'],
  [
    '<https://a.example/?x=1&amp;y=2> or <https://b.example|the docs>',
    'https://a.example/?x=1&y=2 or the docs (https://b.example)',
  ],
  ['<@U1> and <@U2> in <#C1|dev>, <!here> <!subteam^S1|@ops>', '@Ana &amp; and @U2 in #dev, @here @ops'],
  ['<@UBOT>: fix it <@UBOT> now', 'fix it now'],
])('reads %s as it was typed', (markup, text) => {
  expect(readMarkup(withoutMention(markup, 'UBOT'), (id) => (id === 'U1' ? 'Ana &amp;' : undefined))).toBe(text);
});

it('reads any escaped text back unchanged', () => {
  const texts = fc.string({ unit: fc.constantFrom('<', '>', '&', '&lt;', '&amp;', '|', '@U1', 'a') });
  fc.assert(
    fc.property(texts, (text) => readMarkup(escapeMarkup(text), () => 'Ana') === text),
    SEEDED,
  );
});
