// Updates to facts, and the block tree to what Telegram takes.
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { fits, keyboard, plainMessage, richMessage } from '../../services/channel-telegram/format.ts';
import { translate } from '../../services/channel-telegram/incoming.ts';
import { parse } from '../../shared/markdown/parse.ts';
import { split } from '../../shared/markdown/split.ts';
import { ChannelFact } from '../../shared/wire/channel.ts';
import { richOf, textOf } from '../fakes/telegram/content.ts';
import { documents } from '../markdown/documents.ts';

const me = { id: 7, is_bot: true, username: 'Shop_bot', has_topics_enabled: true };
const ana = { id: 1, is_bot: false, first_name: 'Ana', last_name: 'Dewi' };
const group = { id: -5, type: 'supergroup', title: 'Team' };
const base = { message_id: 3, date: 100, from: ana, chat: { id: 1, type: 'private' } };
const mention = (offset) => [{ type: 'mention', offset, length: 9 }];

function heard(fields, kind = 'message') {
  const found = translate({ update_id: 9, [kind]: { ...base, ...fields } }, me, true);
  return found && ChannelFact.parse(found.fact);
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

  it('from the stop button of a draft is /stop', () => {
    expect(heard({ message_thread_id: 4 }, 'stopped_message_generation')).toMatchObject({
      text: '/stop',
      sender: { id: '1' },
      thread: '4',
    });
  });
});

describe('what is sent', () => {
  function accepted(text) {
    for (const blocks of split(parse(text), (some) => fits({ blocks: some, plain: false })))
      expect(richOf(JSON.parse(JSON.stringify(richMessage(blocks)))).text).not.toBe('');
    for (const blocks of split(parse(text), (some) => fits({ blocks: some, plain: true })))
      expect(textOf(plainMessage(blocks)).text).not.toBe('');
  }

  it('is accepted for any markdown', () => fc.assert(fc.property(documents, accepted), { seed: 5, numRuns: 300 }));

  it.each([
    ['many blocks', '- a\n'.repeat(700)],
    ['many rows', `| a |\n|-|\n${'| b |\n'.repeat(700)}`],
    ['many columns', `${'| a '.repeat(30)}|\n${'|-'.repeat(30)}|\n${'| b '.repeat(30)}|`],
    ['deep nesting', `${'> '.repeat(40)}~~***https://a.example***~~`],
    ['much text', '😀'.repeat(40_000)],
  ])('stays inside the limits with %s', (_, text) => accepted(text));

  it('as plain text marks as code what Telegram would link by itself', () => {
    const { text, entities } = plainMessage(parse('😀 README.md, @admin, /yolo and https://a.example/b.md in v1.2.'));
    expect(entities.map(({ offset, length }) => text.substr(offset, length))).toEqual(['README.md', '@admin', '/yolo']);
  });

  it('gives a long label a row of its own', () => {
    const buttons = ['Allow', 'Reject', 'Reject with a note', 'Allow for an hour'].map((label) => ({
      label,
      data: 'd',
    }));
    expect(keyboard(buttons).inline_keyboard.map((row) => row.length)).toEqual([2, 1, 1]);
  });
});
