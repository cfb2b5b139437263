import { createTwoFilesPatch } from 'diff';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { createScrubber } from '../../../shared/scrub/scrubber.ts';
import { drawDiff, drawRows, expandGap } from '../../../shared/web/diff/draw.ts';
import { splitDiff } from '../../../shared/web/diff/patch.ts';
import { readDiff } from '../../../shared/web/diff/rows.ts';

const LOOK = { language: 'en', isInteractive: true } as const;
const ENTITIES = { '&lt;': '<', '&gt;': '>', '&quot;': '"', '&#39;': "'", '&amp;': '&' };
/** The only markup that a line of code may have. Any other `<` fails the test. */
const OWN_TAGS = /<span class="[a-z]+">|<\/span>|<\/?mark>|<\/?details>|<summary aria-label="[\w ,]+"><\/summary>/g;

function textOf(markup: string) {
  const escaped = markup.replace(OWN_TAGS, '');
  expect(escaped).not.toMatch(/[<>]|&(?!lt;|gt;|quot;|#39;|amp;)/);
  return escaped.replace(/&[^;]+;/g, (entity) => ENTITIES[entity]);
}

const ROW =
  /<div class="row (\w+)" data-side="(\w+)" data-line="(\d+)"><\w+ class="number"[^>]*>\3<\/\w+><code[^>]*>(.*?)<\/code><\/div>/gs;
const rowsOf = (html) =>
  [...`${html}`.matchAll(ROW)].map(([, kind, side, line, markup]) => ({
    kind,
    side,
    line: Number(line),
    text: textOf(markup),
    markup,
  }));
const GAP = /<div class="gap" data-from="(\d+)" data-to="(\d+)">(.*?)<\/div>/s;
const marksOf = ({ markup }) => [...markup.matchAll(/<mark>(.*?)<\/mark>/g)].map(([, marked]) => textOf(marked));

const joinLines = (lines: string[]) => lines.map((line) => `${line}\n`).join('');
const diffOf = (path: string, before: string, after: string, context = 3) =>
  readDiff({ path, patch: createTwoFilesPatch(path, path, before, after, undefined, undefined, { context }), after });
const draw = (path: string, before: string[], after: string[]) =>
  rowsOf(drawRows(diffOf(path, joinLines(before), joinLines(after)), LOOK));

const PIECES = [
  ...[
    'const ',
    'a',
    'total',
    ' ',
    '  ',
    '\t',
    '=',
    '(',
    ')',
    '{',
    '}',
    '42',
    '"',
    "'",
    '`',
    '${',
    '/*',
    '*/',
    '//',
    '#',
  ],
  ...['"""', '```', '<script>', '</code>', '<span class="x">', '&amp;', '&', '<', '>', '\\', '😀', 'é', 'שלום', '$&'],
  ...['-- a', '++ b', '@@ -1 +1 @@', '\\ No newline', 'diff --git a b'],
];
const line = fc.array(fc.constantFrom(...PIECES), { maxLength: 8 }).map((pieces) => pieces.join(''));
const untouched = fc.integer({ min: 1, max: 70 }).map((length) => Array.from({ length }, (_, n) => `keep(${n});`));
/** The lines that a file has at one place, before and after a change. */
const place = fc.oneof(
  untouched.map((lines) => [lines, lines]),
  line.map((text) => [[text], [text]]),
  fc.tuple(line, line, line, line).map(([start, old, fresh, end]) => [[start + old + end], [start + fresh + end]]),
  fc.tuple(fc.array(line, { maxLength: 4 }), fc.array(line, { maxLength: 4 })),
);
const change = fc
  .record({
    path: fc.constantFrom(
      'a.ts',
      'a.tsx',
      'a.py',
      'a.md',
      'a.html',
      'a.sh',
      'a.yaml',
      'a.php',
      'a.diff',
      'constructor',
    ),
    places: fc.array(place, { maxLength: 10 }),
    context: fc.constantFrom(0, 3),
    lastLines: fc.tuple(fc.constantFrom('', 'end'), fc.constantFrom('', 'end')),
  })
  .map(({ path, places, context, lastLines }) => {
    const [before, after] = [0, 1].map((side) => joinLines(places.flatMap((each) => each[side])) + lastLines[side]);
    const [oldLines, newLines] = [before, after].map(
      (text) => text.match(/^.*\n|^.+/gm)?.map((each) => each.replace('\n', '')) ?? [],
    );
    return { diff: diffOf(path, before, after, context), oldLines, newLines };
  });

describe('any change', () => {
  it('shows every character as text on its own line, in whatever windows it is drawn and however its gaps are opened', () => {
    const property = fc.property(change, fc.integer({ min: 1, max: 30 }), ({ diff, oldLines, newLines }, size) => {
      let html = '';
      for (let from = 0; from < diff.rows.length; from += size) html += drawRows(diff, LOOK, from, from + size);
      for (let turn = size; GAP.test(html); turn++)
        html = html.replace(GAP, (_, from, to, content) => {
          const directions = [...content.matchAll(/data-expand="(\w+)"/g)].map(([, direction]) => direction);
          const direction = directions[turn % directions.length];
          expect(direction).toBeDefined();
          return `${expandGap(diff, LOOK, { from: Number(from), to: Number(to), direction })}`;
        });
      const rows = rowsOf(html);
      expect(rows.filter(({ side }) => side === 'new').map(({ line, text }) => [line, text])).toEqual(
        newLines.map((text, index) => [index + 1, text]),
      );
      const oldRows = rows.filter(({ kind }) => kind !== 'added');
      expect(oldRows.map(({ text }) => text)).toEqual(oldLines);
      for (const [index, { side, line }] of oldRows.entries()) if (side === 'old') expect(line).toBe(index + 1);
    });
    fc.assert(property, { seed: 1, numRuns: 200 });
  });

  it('loses no line of a text that is not a well-formed diff', () => {
    const start = fc.constantFrom('', '+', '-', ' ', '@@ -1,2 +1,2 @@ ', '--- ', '+++ ', '# ');
    const property = fc.property(fc.array(start, { maxLength: 14 }), (starts) => {
      const html = `${drawDiff(starts.map((text, index) => `${text}<${index}>`).join('\n'), 'en')}`;
      for (const [index, text] of starts.entries())
        if (!text.startsWith('@@')) expect(html.replace(/<\/?mark>/g, '')).toContain(`&lt;${index}&gt;`);
      expect(html).not.toMatch(/<\d/);
    });
    fc.assert(property, { seed: 1, numRuns: 500 });
  });
});

it('marks the words that changed, and none in a line that was rewritten', () => {
  const rows = draw(
    'a.ts',
    ['const total = price * count;', '', 'return early(1);'],
    ['// In cents.', 'const total = unit price * quantity;', '', 'throw new Error("no");'],
  );
  expect(rows.map(marksOf)).toEqual([['count'], [], ['unit ', 'quantity'], [], [], []]);
});

it('colours each side by itself, also where a hunk starts inside a string', () => {
  const top = [...Array.from({ length: 200 }, (_, n) => `x = ${n}`), '', 'def f():', '  """', ...'abcdef'];
  const rows = draw('a.py', [...top, 'if old', '"""', 'if x: pass'], [...top, '"""', 'if new: pass', 'if x: pass']);
  const markupOf = (text) => rows.find((row) => row.text === text).markup.replace(/<\/?mark>/g, '');
  expect(markupOf('f')).toBe('<span class="string">f</span>');
  expect(markupOf('if old')).not.toContain('keyword');
  expect(markupOf('if new: pass')).toContain('<span class="keyword">if</span>');
});

it('folds the rest of a minified line, between two whole characters', () => {
  const text = `x${'😀="<a>";'.repeat(100_000)}`;
  const [, added] = draw('a.js', [`${text}1`], [`${text}2`]);
  expect(added.text === `${text}2`).toBe(true);
  const unfolded = textOf(added.markup.split('<details>')[0]);
  expect([...unfolded]).toHaveLength(1000);
  expect(unfolded.isWellFormed()).toBe(true);
});

it('expands only lines that the diff hides, and only if it has the file', () => {
  const lines = Array.from({ length: 100 }, (_, n) => `line ${n + 1}`);
  const diff = diffOf('a.txt', joinLines(lines), joinLines([...lines, 'last']));
  const expand = (from, to, file = diff) => expandGap(file, LOOK, { from, to, direction: 'up' });
  expect(rowsOf(expand(1, 97)).map(({ line }) => line)).toEqual(lines.slice(77, 97).map((_, n) => 78 + n));
  const withoutFile = { ...diff, afterLines: undefined };
  expect([expand(0, 97), expand(1, 98), expand(9, 8), expand(1, 97, withoutFile)]).toEqual(Array(4).fill(undefined));
  expect(`${drawRows(withoutFile, LOOK)}`).not.toContain('data-expand');
});

it("splits a card's body, or git's patch, into its files and the text between them", () => {
  const text = joinLines([
    ...['# replace_all: true', '--- /dev/null', '+++ a/new.sql', '@@ -0,0 +1,1 @@', '+++ one'],
    ...['# It replaces a file.', '--- b.sql', '+++ b.sql', '@@ -1,1 +1,1 @@', '--- two', '+++ three'],
    ...['diff --git a/c d b/c d', 'old mode 100644', 'new mode 100755', 'index 1a..2b', '--- a/c d\t', '+++ b/c d\t'],
    ...['@@ -1 +0,0 @@', '-four', '\\ No newline at end of file'],
    ...['diff --git a/e.png b/e.png', 'Binary files a/e.png and b/e.png differ'],
    ...['diff --git a/f b/f', 'deleted file mode 100644', '--- a/f', '+++ /dev/null', '@@ -1 +0,0 @@', '-five'],
  ]);
  expect(splitDiff(text)).toMatchObject([
    { patch: '# replace_all: true\n' },
    { path: 'a/new.sql', status: 'added', added: 1, removed: 0 },
    { patch: '# It replaces a file.\n' },
    { path: 'b.sql', status: 'modified', added: 1, removed: 1 },
    { path: 'c d', status: 'modified', removed: 1, patch: expect.stringMatching(/^old mode.*\nnew mode.*\n@@/) },
    { patch: expect.stringContaining('Binary files') },
    { path: 'f', status: 'deleted', patch: '@@ -1 +0,0 @@\n-five\n' },
  ]);
});

it('keeps line numbers and files apart in a body that the scrubber has changed, or whose hunk is short', () => {
  const key = ['BEGIN', 'END'].map((word) => `-----${word} RSA PRIVATE KEY-----`);
  const added = [key[0], 'madeUp01'.repeat(8), 'madeUp02'.repeat(8), key[1], 'after'].map((text) => `+${text}`);
  const body = joinLines([
    ...['--- a', '+++ a', '@@ -1 +1,5 @@', '-before', ...added],
    ...['--- b', '+++ b', '@@ -1,9 +1,9 @@', ' short'],
    ...['--- c', '+++ c', '@@ -1 +1 @@', '--- code', '+++ code', '@@ -9 +9 @@', ' last'],
  ]);
  const scrubbed = createScrubber([], []).scrub(body);
  expect(splitDiff(scrubbed).map(({ path, added }) => `${path} +${added}`)).toEqual(['a +5', 'b +0', 'c +1']);
  expect(rowsOf(drawDiff(scrubbed, 'en')).map(({ line, text }) => `${line} ${text}`)).toEqual(
    expect.arrayContaining(['3 [redacted]', '5 after', '1 ++ code']),
  );
});
