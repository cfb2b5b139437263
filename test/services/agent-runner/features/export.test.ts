import { execFileSync } from 'node:child_process';
import { symlinkSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { exportFile } from '../../../../services/agent-runner/features/export/export.ts';
import { fixture, sent, TOKEN } from '../workspace.ts';

it('copies a file byte for byte, however its path is written', async () => {
  const { path, service, write } = fixture();
  const image = Buffer.from([0x89, 0x50, 0, 0xff, 0xfe]);
  write({ 'out/my chart.PNG': image });
  symlinkSync('out', join(path, 'link'));
  for (const asked of ['out/my chart.PNG', ' “./out/my chart.PNG” ', join(path, 'link/my chart.PNG')]) {
    const result = await exportFile(service, path, asked);
    expect(result).toMatchObject({ type: 'text', text: '', files: [{ name: 'my chart.PNG', mime: 'image/png' }] });
    expect(sent(result, null)).toEqual(image);
  }
});

it.each(
  Object.entries({
    'UTF-8': (text) => Buffer.from(text),
    'UTF-8 with a mark': (text) => Buffer.from(`\ufeff${text}`),
    'Latin-1': (text) => Buffer.from(text, 'latin1'),
    'UTF-16LE': (text) => Buffer.from(`\ufeff${text}`, 'utf16le'),
    'UTF-16BE': (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
  }),
)('redacts %s text, keeps the rest and says so', async (_, encode) => {
  const { path, service, write } = fixture();
  write({ 'log.txt': encode(`café ${TOKEN}\r\n`) });
  const result = await exportFile(service, path, 'log.txt');
  expect(result.text).toContain('Secrets in this copy');
  expect(sent(result, null)).toEqual(encode('café [redacted]\r\n'));
});

it.each([
  ['../outside.txt', 'inside the workspace'],
  ['up/outside.txt', 'inside the workspace'],
  ['loop', 'inside the workspace'],
  ['.env', 'credentials'],
  ['innocent.txt', 'credentials'],
  ['.git/HEAD', 'git’s own data'],
  ['unmarked-utf16.txt', 'seems to hold a secret'],
  ['data.db', 'seems to hold a secret'],
  ['nothing.txt', 'There is no'],
  ['pipe', 'is a pipe'],
  ['empty.txt', 'is empty'],
  ['huge.bin', '20 MB'],
])('refuses %j', async (asked, why) => {
  const { root, path, service, write } = fixture();
  write({
    '../outside.txt': 'x',
    '.env': 'x',
    '.git/HEAD': 'x',
    'unmarked-utf16.txt': Buffer.from(TOKEN, 'utf16le'),
    'data.db': `\0\x01${TOKEN}\0`,
    'empty.txt': '',
    'huge.bin': '',
  });
  truncateSync(join(path, 'huge.bin'), 20 * 2 ** 20 + 1);
  for (const [name, target] of Object.entries({ up: root, loop: 'loop', 'innocent.txt': '.env' }))
    symlinkSync(target, join(path, name));
  execFileSync('mkfifo', [join(path, 'pipe')]);
  expect(await exportFile(service, path, asked)).toEqual({ type: 'failed', text: expect.stringContaining(why) });
});

it('sends a file that git ignores only once its real path is confirmed', async () => {
  const { path, service, write, commit } = fixture();
  commit({ '.gitignore': 'database.yml\n.env\ndist/\n' });
  write({ 'config/database.yml': `host: db\nkey: ${TOKEN}\n`, '.env': 'x', 'dist/app.js': 'built' });
  symlinkSync('config/database.yml', join(path, 'settings'));
  for (const asked of ['./config/database.yml', 'settings'])
    expect(await exportFile(service, path, asked)).toEqual({ type: 'ignored', path: 'config/database.yml' });

  expect(sent(await exportFile(service, path, 'config/database.yml', 'confirmed'))).toBe('host: db\nkey: [redacted]\n');
  expect(sent(await exportFile(service, path, 'dist/app.js'))).toBe('built');
  for (const confirmed of [false, true])
    expect((await exportFile(service, path, '.env', confirmed)).text).toContain('credentials');
});

it('takes a confirmation for the path that was shown, and for no other', async () => {
  const { path, service, write, commit } = fixture();
  commit({ '.gitignore': '*_key*\n' });
  write({ deploy_key: 'other', "'a_key'": 'quoted', a_key: 'bare' });
  symlinkSync('deploy_key', join(path, 'shown_key'));
  expect(await exportFile(service, path, 'shown_key', 'confirmed')).toEqual({ type: 'ignored', path: 'deploy_key' });
  expect(sent(await exportFile(service, path, "'a_key'", 'confirmed'))).toBe('quoted');
});

it('asks about no ignored file that it could not send', async () => {
  const { path, service, write, commit } = fixture();
  commit({ '.gitignore': '*.log\n' });
  write({ 'empty.log': '' });
  for (const asked of ['empty.log', 'missing.log'])
    expect((await exportFile(service, path, asked)).type).toBe('failed');
});

it("refuses Caraka's own files when the workspace holds its home", async () => {
  const { root, service, write } = fixture();
  write({ '../home/state.db': 'history' });
  expect((await exportFile(service, root, 'home/state.db')).text).toContain('never sent');
});

it('lists a folder, and names nothing that may never be sent', async () => {
  const { path, service, write } = fixture();
  write({ 'src/cart.js': 'x', 'src/.env': 'A=1', 'src/lib/a.js': 'x', 'src/.eslintrc': 'x', [`src/${TOKEN}`]: 'x' });
  symlinkSync('/etc', join(path, 'src/out'));
  const paths = ['src/lib/', 'src/cart.js', 'src/.eslintrc'];
  expect(await exportFile(service, path, 'src/')).toEqual({ type: 'entries', folder: 'src', paths, total: 3 });
  expect((await exportFile(service, path, '')).paths).not.toContain('.git/');
});

it('finds a file by its name, through the same rules as by its path', async () => {
  const { path, service, write } = fixture();
  write({ 'src/Cart.js': 'cart', 'node_modules/x/cart.js': 'x', 'a/util.js': 'x', 'b/c/util.js': 'x' });
  write({ '.gitignore': 'notes.txt', 'a/notes.txt': 'x', 'a/.env': 'A=1' });
  const found = await exportFile(service, path, 'cart.js');
  expect([found.text, `${sent(found, null)}`]).toEqual(['`src/Cart.js`', 'cart']);
  expect(await exportFile(service, path, 'util.js')).toMatchObject({ paths: ['a/util.js', 'b/c/util.js'], total: 2 });
  expect(await exportFile(service, path, 'c/util.js')).toMatchObject({ text: '`b/c/util.js`' });
  expect(await exportFile(service, path, 'car')).toMatchObject({ type: 'entries', paths: ['src/Cart.js'] });
  expect(await exportFile(service, path, 'notes.txt')).toEqual({ type: 'ignored', path: 'a/notes.txt' });
  expect(await exportFile(service, path, 'env')).toMatchObject({ text: expect.stringContaining('There is no') });
});

it("takes a tapped entry's name exactly, and shows no secret in a folder's name", async () => {
  const { path, service, write } = fixture();
  write({ 'a.txt ': 'with a space', 'a.txt': 'without', [`${TOKEN}/b.txt`]: 'b' });
  symlinkSync(TOKEN, join(path, 'link'));
  expect(sent(await exportFile(service, path, './a.txt '))).toBe('with a space');
  expect(await exportFile(service, path, 'link')).toMatchObject({ folder: '[redacted]', paths: [] });
});
