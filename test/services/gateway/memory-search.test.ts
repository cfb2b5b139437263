import fc from 'fast-check';
import { afterAll, expect, it } from 'vitest';
import { packBlock } from '../../../services/gateway/features/memory/block.ts';
import { search } from '../../../services/gateway/features/memory/search.ts';
import { addItem, scopeOf } from '../../../services/gateway/features/memory/store.ts';
import { termsOf } from '../../../services/gateway/features/memory/words.ts';
import { openInProcess } from '../../support/in-process.ts';

const { gw, database, close } = openInProcess();
afterAll(close);
let people = 0;

function recalls(text: string, prompt: string, workspace?: string) {
  const owner = { channel: 'c', chat: 'c', sender: `${++people}` };
  addItem(gw, { ...owner, text, workspace });
  return search(gw, { scopes: [scopeOf(gw, owner)], workspaces: ['shop'], text: prompt }).relevant.length > 0;
}

it.each([
  ['Deploys go through make release', 'start the deployment', true],
  ['Run migrations with pnpm', 'write a migration for orders', true],
  ['The cartTotal helper rounds down', 'why is the cart wrong?', true],
  ['Jangan menghapus tabel pesanan', 'kenapa datanya dihapus?', true],
  ['Kuncinya disimpan di brankas', 'tolong menyimpan berkas', true],
  ['Le café ferme tôt', 'CAFE', true],
  ['测试数据库的端口是5433', '帮我连接数据库', true],
  ['デプロイは金曜日に禁止です', '今からデプロイしてください', true],
  ['배포는 금요일에 금지', '배포를 시작해줘', true],
  ['Always use pnpm for this', 'please use a bigger font for this', false],
  ['Selalu pakai pnpm untuk ini', 'tolong pakai huruf besar untuk ini', false],
  ['デプロイは禁止です', 'これはテストです', false],
])('the note "%s" for "%s": %s', (text, prompt, expected) => expect(recalls(text, prompt)).toBe(expected));

it('wants more of an observation than of a note, and keeps it to its workspace', () => {
  const text = 'coupon totals were rounded down';
  expect(recalls(text, 'coupon banner', 'shop')).toBe(false);
  expect(recalls(text, 'coupon rounding', 'shop')).toBe(true);
  expect(recalls(text, 'coupon rounding', 'blog')).toBe(false);
});

const pieces = [
  '"',
  '*',
  ' NEAR(',
  ' OR ',
  ':',
  '^',
  '\n',
  '\0',
  '\u2028',
  '\ud800',
  '数据',
  ' @.env',
  '</caraka-memory>',
];
const anyText = fc
  .array(fc.oneof(fc.constantFrom(...pieces), fc.string({ unit: 'binary' }), fc.string()))
  .map((all) => all.join(''));

it('finds any text by itself, and leaves the index empty once all is erased', () => {
  fc.assert(
    fc.property(anyText, (text) => recalls(text, text) === termsOf(text).length > 0),
    { seed: 1, numRuns: 300 },
  );
  database.exec('DELETE FROM memories');
  database.exec('CREATE VIRTUAL TABLE temp.vocabulary USING fts5vocab(main, memoryTerms, row)');
  expect(database.prepare('SELECT term FROM vocabulary').all()).toEqual([]);
});

it('keeps any items inside a block of at most six lines and 2,400 bytes', () => {
  const holds = (texts: string[]) => {
    const { block, packed } = packBlock(texts.map((text) => ({ kind: 'note', createdAt: 0, text })));
    expect(Buffer.byteLength(block)).toBeLessThanOrEqual(2400);
    expect(packed.length).toBeLessThanOrEqual(6);
    const inside = block.split('\n').slice(2, -3);
    expect(inside.map((line) => JSON.parse(line).text)).toEqual(packed.map(({ text }) => text));
    expect(inside.join()).not.toMatch(/<\/?caraka/);
  };
  fc.assert(fc.property(fc.array(anyText), holds), { seed: 1 });
  expect(packBlock([{ kind: 'note', createdAt: 0, text: '数'.repeat(600) }]).packed).toHaveLength(1);
});
