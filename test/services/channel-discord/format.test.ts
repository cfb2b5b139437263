import fc from 'fast-check';
import { expect, it } from 'vitest';
import {
  buttonRowsOf,
  fitsInOneMessage,
  messageTextOf,
  toDiscordMarkdown,
} from '../../../services/channel-discord/format.ts';
import { parse } from '../../../shared/markdown/parse.ts';
import { split } from '../../../shared/markdown/split.ts';
import type { Span } from '../../../shared/markdown/tree.ts';
import { fence } from '../../../shared/markdown/write.ts';
import { documents, wordsIn } from '../../shared/markdown/documents.ts';
import { contentIn } from '../../support/fakes/discord/content.ts';
import { read } from '../../support/fakes/discord/markdown.ts';

const shown = (markdown: string) => read(toDiscordMarkdown(parse(markdown)));
/** Each message's text, once the fake has accepted it. */
const messages = (markdown: string) =>
  [...split(parse(markdown), (blocks) => fitsInOneMessage({ blocks, plain: false }))].map(
    (blocks) => contentIn({ content: toDiscordMarkdown(blocks) }).text,
  );

it.each([
  'Dev <dev@example.com> ran a && b on List<T>',
  'README.md, deploy.sh, main.py and __init__.py',
  '@everyone <@230000000000000123> <#160000000000000001> <t:1700000000> ||secret|| a:smile:b',
  '-# not small print',
])('shows every character of %s, and makes nothing of it', (text) => {
  expect(shown(text)).toEqual({ text, links: [], live: [] });
});

it('keeps styles, and shows a link’s address without an embed', () => {
  expect(toDiscordMarkdown(parse('# Plan\n\n**Bold**, *slanted*, ~~gone~~ and `a*b`\n\n- one\n- two'))).toBe(
    '## Plan\n\n**Bold**, *slanted*, ~~gone~~ and `a*b`\n\n- one\n- two',
  );
  expect(shown('[docs](https://example.com/a_b_c)')).toEqual({
    text: 'docs (https://example.com/a_b_c)',
    links: ['https://example.com/a_b_c'],
    live: [],
  });
});

it('splits a run of emoji into valid pieces that join to the whole', () => {
  const answer = `a${'🎉'.repeat(5000)}`;
  expect(messages(answer).join('')).toBe(answer);
});

it('keeps inner fences literal in every piece, and closes a fence that was left open', () => {
  const inner = '```js\nconst a = `**b**` <@230000000000000123>;\n```\n'.repeat(120).trim();
  const pieces = messages(`\`\`\`\`md\n${inner}\n\`\`\`\``);
  expect(pieces.length).toBeGreaterThan(2);
  expect(pieces.join('\n').replace(/\n+/g, '\n')).toBe(inner);
  expect(toDiscordMarkdown(parse('```sh\nls'))).toBe('```sh\nls\n```');
});

it('lines up a narrow table with CJK as double width, and labels the rows of a wide one', () => {
  expect(shown('| a | b |\n|-|-|\n| 日本 | x |\n| abc | y |').text).toBe('a     b\n----  -\n日本  x\nabc   y');
  const wide =
    '| Name | City | Role | Team | Note |\n|-|-|-|-|-|\n| 山田太郎 | 東京都港区 | Developer | Payments | On call |';
  expect(shown(wide).text).toBe('Name: 山田太郎\nCity: 東京都港区\nRole: Developer\nTeam: Payments\nNote: On call');
});

const MARKS = [...'*_~|`\\<>#-:[]() \nab', '```', '**', '@everyone', '<@1>', 'https://a.b', ':ok:', '1. ', '> '];
const hostile = fc.array(fc.constantFrom(...MARKS), { minLength: 1, maxLength: 12 }).map((marks) => marks.join(''));

it('shows any text as it is, in any run of styles', () => {
  const flag = fc.boolean();
  const span = fc.record<Span>({ text: hostile, bold: flag, italic: flag, strike: flag, code: flag });
  fc.assert(
    fc.property(fc.array(span, { minLength: 1, maxLength: 4 }), (spans) => {
      const { text, live } = read(toDiscordMarkdown([{ type: 'paragraph', spans }]));
      expect(live).toEqual([]);
      expect(text).toBe(spans.map((each) => each.text).join(''));
    }),
    { seed: 1, numRuns: 2000 },
  );
});

it('lets no command out of its fence', () => {
  fc.assert(
    fc.property(hostile, (middle) => {
      expect(shown(fence(`x${middle}x`, 'sh'))).toEqual({ text: `x${middle}x`, links: [], live: [] });
    }),
    { seed: 1, numRuns: 500 },
  );
});

it('loses no word of any document', () => {
  fc.assert(
    fc.property(documents, (markdown) => {
      expect(new Set(wordsIn(toDiscordMarkdown(parse(markdown))))).toEqual(new Set(wordsIn(markdown)));
      expect(shown(markdown).live).toEqual([]);
    }),
    { seed: 1, numRuns: 300 },
  );
});

it('fits 25 long options into Discord’s rows', () => {
  const buttons = Array.from({ length: 25 }, (_, index) => ({ label: '🎉'.repeat(60), data: `${index}` }));
  expect(contentIn({ content: 'Pick', components: buttonRowsOf(buttons) }).buttons).toHaveLength(25);
});

it('leaves room for tappable commands before their ids are known, so that a send is always split alike', () => {
  const fits = (blocks) => fitsInOneMessage({ kind: 'notice', blocks, plain: false });
  const commandIds = new Map([['/status', '1'.repeat(20)]]);
  for (const blocks of split(parse('Send `/status`.\n'.repeat(120)), fits)) {
    const text = messageTextOf({ kind: 'notice', blocks, plain: false }, commandIds);
    expect([text.includes('</status:1'), text.length <= 2000]).toEqual([true, true]);
  }
});
