import { readdirSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { Readable } from 'node:stream';
import fc from 'fast-check';
import { afterAll, describe, expect, it } from 'vitest';
import { proxyFor } from '../../../shared/channel-kit/proxy.ts';
import { fence } from '../../../shared/markdown/write.ts';
import { INLINE_CHARS } from '../../../shared/wire/values.ts';
import { blobText, putBlob } from '../../support/blobs.ts';
import { makeHome } from '../../support/home.ts';
import { DM, failure, makeKit } from './kit.ts';

const home = makeHome();
afterAll(home.remove);

const BUTTONS = [{ label: 'Allow', data: 'a' }];
const words = (chars) =>
  Array.from({ length: chars / 5 }, (_, n) => `${1000 + n} `)
    .join('')
    .trim();
const longText = (text) =>
  text.length > INLINE_CHARS ? { text: text.slice(0, INLINE_CHARS), whole: putBlob(home, text) } : { text };
const methods = (kit) => kit.sent.map(({ method }) => method);
const refuseFormatting = (kit, after = 0) => {
  kit.fault = ({ method, plain }) => {
    if (method !== 'upload' && !plain && kit.sent.length >= after) throw failure('format-refused');
  };
};

describe('an answer', () => {
  it('takes up to three messages, with its buttons on the last', async () => {
    const kit = makeKit(home);
    expect(await kit.send(words(1500), { buttons: BUTTONS })).toEqual({ type: 'sent', message: 'm3' });
    expect(kit.sent.map(({ text }) => text).join('')).toBe(words(1500));
    expect(kit.sent.map(({ buttons }) => buttons)).toEqual([undefined, undefined, BUTTONS]);
  });

  it.each([3100, 1_000_000])('of %i characters is its opening and then a file', async (chars) => {
    const kit = makeKit(home, { longTextAs: 'txt' });
    const text = words(chars);
    await kit.send('', longText(text));
    expect(methods(kit)).toEqual(['post', 'upload']);
    expect(kit.sent[0].text).toMatch(/^1000 1001 .*file below/s);
    expect(kit.sent[1].name).toBe('answer.txt');
    expect(kit.sent[1].text === text).toBe(true);
  });

  it('may be only files', async () => {
    const kit = makeKit(home);
    await kit.send('', { files: [{ blob: putBlob(home, 'x'), name: 'a.txt', mime: 'text/plain' }] });
    expect(methods(kit)).toEqual(['upload']);
  });

  it('names a file that the gateway no longer has', async () => {
    const result = await makeKit(home).send('', {
      files: [{ blob: 'no-such-blob', name: 'a.txt', mime: 'text/plain' }],
    });
    expect(result).toEqual({ type: 'failed', text: expect.stringMatching(/a\.txt.*cleared away/) });
  });

  it('stays within three messages when it has to be plain', async () => {
    const kit = makeKit(home);
    refuseFormatting(kit);
    await kit.send(words(2000));
    expect(methods(kit)).toEqual(['post', 'upload']);
  });

  it.each([
    ['formatted', 2900, Infinity],
    ['plain', 1100, 0],
    ['formatted, then plain', 1700, 1],
    ['formatted, then a file', 2900, 1],
    ['too long', 5000, 0],
  ])('resumes after any part with the same parts and keys: %s', async (_, chars, formatted) => {
    const files = [{ blob: putBlob(home, 'x'), name: 'a.txt', mime: 'text/plain' }];
    const summary = (sent) => sent.map(({ text, key }) => ({ text, key }));
    const first = makeKit(home);
    refuseFormatting(first, formatted);
    await first.send(words(chars), { files });
    expect(new Set(first.sent.map(({ key }) => key)).size).toBe(first.sent.length);
    expect(first.sent.map(({ text }) => text.replaceAll('\n', '')).join('')).toContain(words(chars));
    expect(first.facts).toHaveLength(first.sent.length - 1);
    for (const [index, { parts }] of first.facts.entries()) {
      const again = makeKit(home);
      refuseFormatting(again, formatted - index - 1);
      await again.send(words(chars), { files, partsSent: parts });
      expect(summary(again.sent)).toEqual(summary(first.sent.slice(index + 1)));
    }
  });
});

it('loses no word of an answer or its folded text, whatever is refused and wherever it resumes', async () => {
  const textOf = (letter, count) => Array.from({ length: count }, (_, n) => `${letter}${n}.`).join(' ');
  const sends = fc.record({
    answerWords: fc.integer({ min: 0, max: 700 }),
    foldedWords: fc.oneof(fc.integer({ min: 1, max: 60 }), fc.integer({ min: 1, max: 300 })),
    isSpooled: fc.boolean(),
    folds: fc.boolean(),
    buttons: fc.constantFrom(undefined, BUTTONS),
    formatted: fc.constantFrom(0, 1, 2, Infinity),
  });
  const property = fc.asyncProperty(
    sends,
    async ({ answerWords, foldedWords, isSpooled, folds, buttons, formatted }) => {
      const [answer, narration] = [textOf('a', answerWords), textOf('n', foldedWords)];
      const folded = isSpooled ? { text: 'n0.', whole: putBlob(home, narration) } : { text: narration };
      async function deliver(sentCount, partsSent?: number) {
        const kit = makeKit(home, { folds });
        refuseFormatting(kit, formatted - sentCount);
        expect(await kit.send(answer, { folded, buttons, partsSent })).toMatchObject({ type: 'sent' });
        return { facts: kit.facts, texts: kit.sent.map(({ text }) => text) };
      }
      const { facts, texts } = await deliver(0);
      const shownWords = texts.join(' ').match(/\b[an]\d+\./g);
      expect(new Set(shownWords).size).toBe(answerWords + foldedWords);
      expect(shownWords.slice(-foldedWords).join(' ')).toBe(narration);
      for (const [index, { parts }] of facts.entries())
        expect((await deliver(index + 1, parts)).texts).toEqual(texts.slice(index + 1));
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 150 });
});

describe('a card with many lines', () => {
  const manyLines = Array.from({ length: 60 }, (_, n) => `+${n}`).join('\n');
  async function sendCard(text, overrides) {
    const kit = makeKit(home, overrides);
    await kit.send(text, { kind: 'card' });
    return kit;
  }

  it('shows the whole of a command that fits', async () => {
    const kit = await sendCard(fence(`${manyLines}\nrm -rf data`, 'sh'));
    expect(kit.sent).toMatchObject([{ method: 'post', text: expect.stringContaining('rm -rf data') }]);
  });

  it('shortens only a diff, and keeps what stands around it', async () => {
    const kit = await sendCard(
      `${fence(manyLines)}\n\nA warning.\n\n${fence(manyLines, 'diff')}\n\nReply with: ok A7F3`,
    );
    expect(methods(kit)).toEqual(['upload', 'post']);
    expect(kit.sent[1].text).toMatch(/\+59.*A warning.*\+19\n…\n.*ok A7F3.*file above/s);
  });

  it('needs no file on a large screen, and nor does folded text', async () => {
    const kit = await sendCard(fence(manyLines, 'diff'), { hasLargeScreen: true });
    await kit.send('Done.', { folded: { text: words(700) } }, 'o2');
    expect(methods(kit)).toEqual(['post', 'post']);
  });
});

describe('a card that does not fit', () => {
  const card = { kind: 'card', buttons: BUTTONS };

  it.each([false, true])('goes as a file first, once (formatting refused: %s)', async (refused) => {
    const kit = makeKit(home);
    if (refused) refuseFormatting(kit);
    expect(await kit.send(words(500), card)).toEqual({ type: 'sent', message: 'm2' });
    expect(kit.sent).toMatchObject([
      { method: 'upload', text: words(500) },
      { method: 'post', buttons: BUTTONS, text: expect.stringMatching(/^1000 .*file above/s) },
    ]);
  });

  it('shows no buttons if its file cannot be sent', async () => {
    const kit = makeKit(home, { maxUploadBytes: 2 ** 20 });
    const result = await kit.send('', { ...card, ...longText('x'.repeat(2 ** 20 + 1)) });
    expect(result).toEqual({ type: 'failed', text: expect.stringContaining('1 MB') });
    expect(kit.sent).toEqual([]);
  });
});

it.each([
  [failure('thread-gone'), { type: 'thread.gone' }],
  [failure('held'), { type: 'held' }],
  [failure('refused', { text: 'Let me in.' }), { type: 'failed', text: 'Let me in.' }],
])('settles %s without trying again', async (error, result) => {
  const kit = makeKit(home);
  kit.fault = () => Promise.reject(error);
  expect(await kit.send('hi')).toEqual(result);
  expect(kit.attempts).toHaveLength(1);
});

it('posts an edit anew when its message is gone', async () => {
  const kit = makeKit(home);
  kit.fault = ({ method }) => method === 'edit' && Promise.reject(failure('message-gone'));
  expect(await kit.order({ type: 'edit', to: DM, message: 'old', text: 'hi' }, 'o')).toEqual({
    type: 'sent',
    message: 'm1',
  });
});

describe('a download', () => {
  const fetch = (open) =>
    makeKit(home, { download: { maxBytes: 2 ** 20, open } }).order(
      { type: 'fetch', attachments: [{ ref: 'r', name: 'big.zip', mime: 'application/zip' }] },
      'o',
    );

  it('starts again when it breaks', async () => {
    let attempts = 0;
    const { files } = await fetch(async function* () {
      yield Buffer.from('ab');
      if (!attempts++) throw new Error('reset');
      yield Buffer.from('c');
    });
    expect(blobText(home, files[0].blob)).toBe('abc');
  });

  it('leaves nothing when it fails before its first byte', async () => {
    const before = readdirSync(home.spool);
    for (let tries = 0; tries < 100; tries++)
      await fetch(async function* () {
        yield Buffer.alloc(2 ** 20 + 1);
      });
    expect(await readdir(home.spool)).toEqual(before);
  });

  it('past the limit is refused by name and leaves nothing', async () => {
    const before = readdirSync(home.spool);
    const { text } = await fetch(async () => Readable.from([Buffer.alloc(2 ** 20), Buffer.alloc(1)]));
    expect(text).toMatch(/big\.zip.* 1 MB/);
    expect(readdirSync(home.spool)).toEqual(before);
  });
});

it.each([
  ['http://127.0.0.1:1', 'http://set:1', { NO_PROXY: '*' }, 'http://set:1'],
  ['https://chat.example', undefined, {}, 'http://env:1'],
  ['https://chat.example', undefined, { HTTPS_PROXY: '', https_proxy: 'bare:2' }, 'http://bare:2'],
  ['http://127.0.0.1:1', undefined, {}, undefined],
  ['http://[::1]:1', undefined, {}, undefined],
  ['https://api.chat.example', undefined, { NO_PROXY: 'a.example, .chat.example' }, undefined],
  ['wss://chat.example', undefined, { no_proxy: 'chat.example:443' }, undefined],
  ['https://groupchat.example', undefined, { NO_PROXY: 'chat.example' }, 'http://env:1'],
])('picks the proxy for %s with %s and %j', (target, configured, env, proxy) => {
  expect(proxyFor(target, configured, { HTTPS_PROXY: 'http://env:1', ...env })).toBe(proxy);
});
