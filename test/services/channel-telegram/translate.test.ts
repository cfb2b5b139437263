// Translation both ways: updates into facts, and Markdown blocks into Telegram's formats.
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { plainMessage } from '../../../services/channel-telegram/entities.ts';
import { fitsInOneMessage, inlineKeyboardOf, richMessage } from '../../../services/channel-telegram/format.ts';
import { updateToFact } from '../../../services/channel-telegram/incoming.ts';
import { parse } from '../../../shared/markdown/parse.ts';
import { split } from '../../../shared/markdown/split.ts';
import { definitionOf, REQUESTS } from '../../../shared/wire/messages.ts';
import { documents } from '../../shared/markdown/documents.ts';
import { richOf, textOf } from '../../support/fakes/telegram/content.ts';

const me = { id: 7, is_bot: true, username: 'Shop_bot', has_topics_enabled: true };
const ana = { id: 1, is_bot: false, first_name: 'Ana', last_name: 'Dewi' };
const group = { id: -5, type: 'supergroup', title: 'Team' };
const base = { message_id: 3, date: 100, from: ana, chat: { id: 1, type: 'private' } };
const mention = (offset) => [{ type: 'mention', offset, length: 9 }];

function heard(fields, kind = 'message') {
  const found = updateToFact({ update_id: 9, [kind]: { ...base, ...fields } }, me, true);
  return found && definitionOf(REQUESTS, found.fact).schema.parse(found.fact);
}

describe('an update', () => {
  it.each([
    [{ text: '/status@shop_bot now' }, { text: '/status now', overheard: undefined }],
    [
      { text: '@shop_bot fix it', entities: mention(0) },
      { text: 'fix it', overheard: undefined },
    ],
    [
      { text: '😀 ask @shop_bot twice', entities: mention(7) },
      { text: '😀 ask twice', overheard: undefined },
    ],
    [
      { text: 'yes', reply_to_message: { ...base, from: me, text: 'Sure?' }, message_thread_id: 2 },
      { quote: 'Sure?', thread: undefined, overheard: undefined },
    ],
    [
      { text: 'lunch?', reply_to_message: { ...base, from: me, forum_topic_created: {} } },
      { quote: undefined, overheard: true },
    ],
    [{ text: '/usr/bin is full' }, { overheard: true }],
    [
      { text: '/stop', forward_origin: { type: 'user', sender_user: ana } },
      { forwardedFrom: 'Ana Dewi', overheard: true },
    ],
    [
      { text: '/new', is_topic_message: true, message_thread_id: 1 },
      { thread: undefined, threads: false },
    ],
    [{ migrate_to_chat_id: -6 }, { type: 'chat.moved', from: '-5', to: '-6' }],
    [
      { text: '/new', sender_chat: group },
      { type: 'report', event: 'anonymous_refused' },
    ],
  ])('in a group: %j', (fields, fact) => expect(heard({ chat: group, ...fields })).toMatchObject(fact));

  it.each([
    [
      { text: 'see this', entities: [{ type: 'text_link', offset: 4, length: 4, url: 'https://a.example' }] },
      { text: 'see this (https://a.example)' },
    ],
    [{ voice: { file_id: 'v' } }, { attachments: [{ ref: 'v', voice: true }] }],
    [
      { video: { file_id: 'v' }, caption: 'bug' },
      { text: 'bug', attachments: [{ name: 'video.mp4' }] },
    ],
    [{ location: {} }, { unsupported: 'location' }],
    [{ hologram: {} }, { unsupported: 'message of this kind' }],
    [{ text: 'x'.repeat(3000) }, { more: true }],
    [{ text: 'short' }, { more: undefined, sentAt: 100_000 }],
  ])('in a private chat: %#', (fields, fact) => expect(heard(fields)).toMatchObject(fact));

  /** Each style is given as its type and the words that it covers. */
  function formatted(text, ...styles) {
    const entities = styles.map(([type, words, more]) => ({
      type,
      offset: text.indexOf(words),
      length: words.length,
      ...more,
    }));
    return heard({ text, entities }).text;
  }

  it.each([
    ['open __init__.py', 'open init.py', ['italic', 'init']],
    [
      '😀 **never** run `rm` or ~~mv~~',
      '😀 never run rm or mv',
      ['bold', 'never'],
      ['code', 'rm'],
      ['strikethrough', 'mv'],
    ],
    ['a || b || c', 'a  b  c', ['spoiler', ' b ']],
    ['use **`ls`**', 'use ls', ['code', 'ls'], ['bold', 'ls']],
    ['try `` a`b ``', 'try a`b', ['code', 'a`b']],
    ['fix:\n```py\nx\ny\n```\n now', 'fix:x\ny now', ['pre', 'x\ny', { language: 'py' }]],
    ['```\n@Override\nvoid a()\n```', '@Override\nvoid a()', ['pre', '@Override\nvoid a()']],
    ['> it **fails**\n> here\nwhy?', 'it fails\nhere\nwhy?', ['blockquote', 'it fails\nhere'], ['bold', 'fails']],
    ['/status', '/status', ['code', '/status']],
    ['@blog fix it', '@blog fix it', ['bold', '@blog fix it']],
    ['@blog fix `a`', '@shop_bot @blog fix a', ['mention', '@shop_bot'], ['code', '@blog'], ['code', 'a']],
    ['@blog `npm test`', '@blog npm test', ['code', 'npm test']],
    ['/file src/my notes.md', '/file src/my notes.md', ['code', 'src/my notes.md']],
    ['/file a.ts', '/file@shop_bot a.ts', ['pre', 'a.ts']],
    ['/file src/__init__.py', '/file src/init.py', ['italic', 'init']],
    ['/steer use `pnpm`', '/steer use pnpm', ['code', 'pnpm']],
    ['/cron add 0 9 * * 1 run `ls`', '/cron add 0 9 * * 1 run ls', ['code', '0 9 * * 1'], ['code', 'ls']],
  ])('with formatting is read as %j', (typed, ...sent) => expect(formatted(...sent)).toBe(typed));

  it('with any styles loses no character', () => {
    const type = fc.constantFrom('bold', 'italic', 'code', 'pre', 'blockquote', 'spoiler', 'underline');
    const entity = fc.record({ type, offset: fc.nat(9), length: fc.integer({ min: 1, max: 10 }) });
    const text = 'abcdefghijklmnopqrst';
    const keeps = (entities) => heard({ text, entities }).text.replace(/[^a-z]/g, '') === text;
    fc.assert(fc.property(fc.array(entity), keeps), { seed: 5, numRuns: 300 });
  });

  it('with a rich message is read as markdown, with its files', () => {
    const blocks = [
      { type: 'heading', size: 2, text: 'Bug' },
      {
        type: 'list',
        items: [{ label: '1.', blocks: [{ type: 'paragraph', text: ['run ', { type: 'code', text: 'ls' }] }] }],
      },
      { type: 'pre', language: 'sh', text: 'exit 1' },
      { type: 'photo', photo: [{ file_id: 'p', width: 1, height: 1 }] },
    ];
    expect(heard({ rich_message: { blocks } })).toMatchObject({
      text: '## Bug\n\n1. run `ls`\n\n```sh\nexit 1\n```\n\n[photo]',
      attachments: [{ ref: 'p' }],
    });
  });

  it.each([
    [{ text: '/status@other_bot' }, 'message'],
    [{ forum_topic_edited: {} }, 'message'],
    [{ new_chat_members: [ana] }, 'message'],
    [{ location: {} }, 'edited_message'],
    [{ text: '/new' }, 'channel_post'],
  ])('is passed over: %j as %s', (fields, kind) => expect(heard(fields, kind)).toBeUndefined());
});

describe('what is sent', () => {
  function accepted(text) {
    for (const blocks of split(parse(text), (some) => fitsInOneMessage({ kind: 'answer', blocks: some, plain: false })))
      expect(richOf(JSON.parse(JSON.stringify(richMessage(blocks)))).text).not.toBe('');
    for (const blocks of split(parse(text), (some) => fitsInOneMessage({ kind: 'card', blocks: some, plain: false })))
      expect(textOf(plainMessage(blocks)).text).not.toBe('');
  }

  it('is accepted for any markdown', () => fc.assert(fc.property(documents, accepted), { seed: 5, numRuns: 300 }));

  it.each([
    ['many blocks', '- a\n'.repeat(700)],
    ['many rows', `| a |\n|-|\n${'| b |\n'.repeat(700)}`],
    ['many columns', `${'| a '.repeat(30)}|\n${'|-'.repeat(30)}|\n${'| b '.repeat(30)}|`],
    ['deep nesting', `${'> '.repeat(40)}~~***https://a.example***~~`],
    ['many entities', '**a** `b` c.md '.repeat(200)],
    ['much text', '😀'.repeat(40_000)],
  ])('stays inside the limits with %s', (_, text) => accepted(text));

  it.each([
    [
      '😀 README.md, @admin, /yolo and https://a.example/b.md in v1.2.',
      ['code README.md', 'code @admin', 'code /yolo', 'url https://a.example/b.md'],
    ],
    ['**Run `ls` in a.sh** _now_', ['bold Run ', 'code ls', 'bold  in ', 'code a.sh', 'italic now']],
    ['**evil**.com ~~x~~', ['code evil.com', 'strikethrough x']],
    ['# Plan\n> a\n> > b', ['bold Plan', 'blockquote a\n\nb']],
    ['- run\n  ```sh\n  a\n   b.sh\n  ```', ['pre a\n b.sh']],
  ])('as a plain message has the styles of %j, and code where Telegram would link', (markdown, expected) => {
    const { text, entities } = plainMessage(parse(markdown));
    expect(entities.map(({ type, offset, length }) => `${type} ${text.substr(offset, length)}`)).toEqual(expected);
  });

  it('as a plain message keeps every character of a paragraph', () => {
    const span = fc.record({ text: fc.stringMatching(/^[ab./@ ]{1,6}$/), bold: fc.boolean(), code: fc.boolean() });
    const keeps = (spans) => {
      const whole = `x${spans.map(({ text }) => text).join('')}`;
      const { text } = textOf(plainMessage([{ type: 'paragraph', spans: [{ text: 'x' }, ...spans] }]));
      expect(text).toBe(whole.trim());
    };
    fc.assert(fc.property(fc.array(span), keeps), { seed: 5, numRuns: 300 });
  });

  it('gives a long label a row of its own', () => {
    const buttons = ['Allow', 'Reject', 'Reject with a note', 'Allow for an hour'].map((label) => ({
      label,
      data: 'd',
    }));
    expect(inlineKeyboardOf(buttons).inline_keyboard.map((row) => row.length)).toEqual([2, 1, 1]);
  });
});
