// What the review page is given of a turn, from real checkpoints.
import { generateKeyPairSync } from 'node:crypto';
import { applyPatch } from 'diff';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { readChange } from '../../../../services/agent-runner/outbound/reading.ts';
import { ChangeReading } from '../../../../shared/wire/changes.ts';
import { createScrubber } from '../../../support/config.ts';
import { setUp } from '../checkpoints/support.ts';
import { TOKEN } from '../workspace.ts';

const PNG = Buffer.from('\x89PNG\r\n\x1a\n\0\0\0\rIHDR', 'latin1');
const numbered = (count: number, word = 'line') => Array.from({ length: count }, (_, n) => `${word} ${n}\n`).join('');

/** Runs a turn that writes the files `after` and then runs `script`, in a folder that has the files `before`. */
async function turnOf(before: object, after: object, script = 'true') {
  const space = setUp('true');
  const writeAll = (files: object) => Object.entries(files).map(([name, content]) => space.write(name, content));
  writeAll(before);
  const id = await space.turn(() => [writeAll(after), space.sh(script)]);
  const service = { home: space.home, config: { language: 'en' }, scrubber: createScrubber(['hunter2-Xy9-long']) };
  const { changes: changeSet } = await space.checkpoints.diffOf(space.target, [id]);
  const source = { folder: space.top, changeSet, stores: [space.checkpoints.storeOf(space.target)] };
  async function read(...paths: string[]) {
    const { json } = await readChange(service, source, paths.length ? paths : undefined);
    return ChangeReading.parse(JSON.parse(json.whole?.toString() ?? json.text));
  }
  return { space, read };
}

it('lists every file, and gives the first texts with the list, as the turn left them', async () => {
  const { space, read } = await turnOf(
    { 'a.ts': `function a() {\n${numbered(9)}`, gone: 'bye\n', old: numbered(20), 'run.sh': 'ls\n' },
    { 'a.ts': `function a() {\n${numbered(9)}end`, 'logo.svg': '<svg/>\n', 'data.bin': '\0\x01' },
    'rm gone; mv old new; chmod +x run.sh; ln -s /etc/passwd link; truncate -s 9M huge',
  );
  space.write('a.ts', 'edited since');
  const { list, contents } = await read();
  expect(list).toEqual({
    total: 8,
    added: 3,
    removed: 1,
    files: [
      { path: 'a.ts', status: 'modified', added: 1, removed: 0, view: 'text' },
      { path: 'data.bin', status: 'added', added: 0, removed: 0, view: 'withheld', why: 'binary' },
      { path: 'gone', status: 'deleted', added: 0, removed: 1, view: 'text' },
      { path: 'link', status: 'added', added: 1, removed: 0, view: 'withheld', why: 'a link to /etc/passwd' },
      { path: 'logo.svg', status: 'added', added: 1, removed: 0, view: 'text' },
      { path: 'new', oldPath: 'old', status: 'renamed', added: 0, removed: 0, view: 'text' },
      { path: 'run.sh', status: 'modified', added: 0, removed: 0, view: 'text' },
      expect.objectContaining({ path: 'huge', view: 'withheld', why: expect.stringContaining('too large') }),
    ],
  });
  expect(contents).toMatchObject([
    {
      patch: '@@ -8,3 +8,4 @@\n line 6\n line 7\n line 8\n+end\n\\ No newline at end of file\n',
      after: `function a() {\n${numbered(9)}end`,
    },
    { path: 'gone', patch: '@@ -1 +0,0 @@\n-bye\n' },
    { path: 'logo.svg', patch: '@@ -0,0 +1 @@\n+<svg/>\n' },
    { path: 'new', patch: '', after: numbered(20) },
    { path: 'run.sh', patch: '', notes: ['This file was made executable.'] },
  ]);
});

it('shows no secret, also at the edge of a hunk or on a removed line, and keeps the line numbers', async () => {
  const key = generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({ type: 'pkcs8', format: 'pem' });
  const keyLines = String(key).split('\n');
  const { space, read } = await turnOf(
    {
      edge: `${key}old\n`,
      removed: `${TOKEN}\nkept\n`,
      unmarked: key,
      '.env': 'A=canary\n',
      id_rsa: numbered(9, 'canary'),
    },
    {
      edge: `${key}new\n`,
      removed: 'hunter2-Xy9-long\nkept\n',
      unmarked: keyLines.slice(1).join('\n'),
      '.env': 'A=canary2\n',
    },
    'mv id_rsa harmless',
  );
  space.sh('ln -sf edge .env');
  const reading = await read();
  const asked = await read('.env', 'harmless', '../outside');
  for (const secret of [...keyLines.slice(1, -3), TOKEN, 'hunter2', 'canary'])
    expect(JSON.stringify([reading, asked])).not.toContain(secret);
  const [edge, removed] = reading.contents;
  expect(edge.after.split('\n').indexOf('new')).toBe(keyLines.length - 1);
  expect(removed).toMatchObject({
    patch: '@@ -1,2 +1,2 @@\n-[redacted]\n+[redacted]\n kept\n',
    notes: [expect.stringContaining('Secrets')],
  });
  expect(asked.contents.map(({ why }) => why)).toEqual(['credentials', 'credentials', 'not part of this change']);
});

it('shows invisible characters, and a carriage return only where not every line has one', async () => {
  const { read } = await turnOf(
    { dos: 'a\r\n', mixed: 'a\n' },
    { dos: 'b\r\n', latin: Buffer.from('caf\xe9\n', 'latin1'), mixed: 'a\r\n', 'x\u202e': 'é\u200b\n' },
    String.raw`touch "$(printf 'y\376')"; echo > "$(printf 'y\377')"`,
  );
  const { contents } = await read();
  expect(contents.map(({ path, patch }) => [path, patch.replace(/.*\n/, '')])).toEqual([
    ['dos', '-a\n+b\n'],
    ['latin', '+café\n'],
    ['mixed', '-a\n+a␍\n'],
    ['x⟨U+202E⟩', '+é⟨U+200B⟩\n'],
    ['y\ufffd', ''],
    ['y\ufffd (2)', '+\n'],
  ]);
  expect((await read('y\ufffd (2)')).contents).toEqual(contents.slice(-1));
});

it('gives an image before and after, by its content and not by its name', async () => {
  const edited = Buffer.concat([PNG, Buffer.from('more')]);
  const { read } = await turnOf(
    { 'a.jpg': PNG },
    { 'a.jpg': edited, 'b.png': '\0<svg/>', 'c.png': Buffer.concat([PNG, Buffer.from(` ${TOKEN} `)]) },
  );
  const { list, contents } = await read();
  expect([list.files.map(({ view }) => view), contents]).toEqual([['image', 'image', 'image'], []]);
  const imageOf = (bytes: Buffer) => ({ mime: 'image/png', base64: bytes.toString('base64') });
  expect((await read('a.jpg', 'b.png', 'c.png')).contents).toEqual([
    { type: 'image', path: 'a.jpg', before: imageOf(PNG), after: imageOf(edited) },
    { type: 'withheld', path: 'b.png', why: 'binary' },
    { type: 'withheld', path: 'c.png', why: 'holds a secret' },
  ]);
});

it('keeps each answer small, and always gives the first file that was asked for', async () => {
  const megabytes = (count: number, word: string) => `${`${word} `.repeat(511)}\n`.repeat(count * 1024);
  const small = Object.fromEntries(Array.from({ length: 30 }, (_, n) => [`s${n}`, `${n}\n`]));
  const { read } = await turnOf({}, { a: megabytes(4, 'a'), b: megabytes(6, 'b'), ...small });
  const { list, contents } = await read();
  expect([list.files.length, contents.length]).toEqual([32, 19]);
  expect(contents[0]).toEqual({ type: 'withheld', path: 'b', why: 'past the limit of 5 MB' });
  expect((await read('s1', 'a', 's2')).contents.map(({ path }) => path)).toEqual(['s1', 'a']);
});

it('gives patches that lead from the scrubbed old text to the scrubbed new one', async () => {
  const line = fc.constantFrom('one', 'two', '', '+x', '-- y', '@@ -1 +1 @@ z', 'diff --git a b', '\\ n', `a ${TOKEN}`);
  const text = fc.array(line, { minLength: 1, maxLength: 30, size: 'max' }).map((lines) => `${lines.join('\n')}\n`);
  const pairs = fc.sample(fc.tuple(text, text), { seed: 18, numRuns: 40 }).filter(([old, now]) => old !== now);
  const side = (index: number) => Object.fromEntries(pairs.map((pair, name) => [name, pair[index]]));
  const { contents } = await (await turnOf(side(0), side(1))).read(...Object.keys(side(0)));
  const scrubbed = pairs.map((pair) => pair.map((each) => each.replaceAll(TOKEN, '[redacted]')));
  expect(contents.map(({ patch, after }, n) => [applyPatch(scrubbed[n][0], patch), after])).toEqual(
    scrubbed.map(([, now]) => [now, now]),
  );
});
