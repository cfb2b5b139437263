import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { DM, failure, makeKit, ROOM } from './kit.ts';

let kit = makeKit();
beforeEach(() => {
  vi.useFakeTimers();
  kit = makeKit();
});
afterEach(() => vi.useRealTimers());

const pass = (ms) => vi.advanceTimersByTimeAsync(ms);
const timeline = (calls) => calls.map(({ at, method, text, name }) => `${at} ${text ?? name ?? method}`);
const preview = (text, to = DM, fields = {}) =>
  kit.previews.receive({ type: 'preview', run: 'r', to, text, ...fields });
const failOnce = (error) => {
  kit.fault = () => kit.attempts.length === 1 && Promise.reject(error);
};
const limited = failure('rate-limited', { retryAfterMs: 35_000 });

describe('a message that keeps failing', () => {
  async function outcomeOf(error, meanwhile) {
    kit.fault = ({ text }) => text === 'stuck' && Promise.reject(error);
    let result = 'still trying';
    kit.send('stuck').then((settled) => (result = settled.type));
    await pass(3_600_000);
    meanwhile();
    await pass(20_000);
    return result;
  }
  const another = () => kit.send('another', { to: ROOM }, 'o2');

  it('is given up once the platform has shown that it takes others', async () => {
    expect(await outcomeOf(failure('unreachable', { answered: true }), another)).toBe('failed');
  });

  it('is kept through an outage of any length, and through a bad connection', async () => {
    expect(await outcomeOf(failure('unreachable', { answered: true }), () => preview('only this'))).toBe(
      'still trying',
    );
    expect(await outcomeOf(failure('unreachable'), another)).toBe('still trying');
  });
});

describe('a rate limit', () => {
  it('is waited out in that chat only, and then the most urgent goes first', async () => {
    failOnce(limited);
    kit.send('answer');
    await pass(10);
    preview('preview');
    kit.send('notice', { kind: 'notice' });
    kit.send('card', { kind: 'card' });
    kit.send('elsewhere', { to: ROOM });
    await pass(40_000);
    expect(timeline(kit.attempts)).toEqual([
      '0 answer',
      '10 elsewhere',
      '35000 card',
      '35000 answer',
      '35000 notice',
      '35000 preview',
    ]);
  });

  it('on a preview delays no fact', async () => {
    failOnce(limited);
    preview('preview');
    await pass(10);
    kit.send('answer');
    await pass(35_000);
    expect(timeline(kit.sent)).toEqual(['10 answer', '35000 preview']);
  });

  it('on a rename delays no message, and only the newest name is set', async () => {
    failOnce(limited);
    const results = [];
    for (const name of ['running', 'waiting', 'done']) {
      kit.fault = (call) => call.name && call.at < 35_000 && Promise.reject(limited);
      results.push(kit.order({ type: 'thread.rename', to: { ...DM, thread: 't' }, name }, name));
      await pass(0);
    }
    kit.send('answer');
    await pass(36_000);
    expect(kit.sent.map(({ text, name }) => text ?? name)).toEqual(['answer', 'done']);
    expect(kit.sent[0].at).toBeLessThan(100);
    expect(await Promise.all(results)).toEqual(Array(3).fill({ type: 'done' }));
  });
});

it.each([
  [5000, 1000],
  [3_600_000, 10_000],
])('recovers from an outage of %i ms within %i', async (outage, within) => {
  kit.fault = ({ at }) => at < outage && Promise.reject(failure('unreachable'));
  kit.send('answer');
  await pass(outage + within);
  expect(kit.sent).toHaveLength(1);
  expect(new Set(kit.attempts.map(({ key }) => key)).size).toBe(1);
});

it('asks a gate before each message, and drops a preview that ended while it waited', async () => {
  const turns = [];
  kit = makeKit(undefined, { gate: ({ kind }) => new Promise((go) => turns.push({ kind, go })) });
  preview('preview', ROOM);
  kit.send('card', { kind: 'card' });
  await pass(10);
  kit.previews.receive({ type: 'preview.end', run: 'r' });
  for (const { go } of turns) go();
  await pass(10);
  expect(turns.map(({ kind }) => kind)).toEqual(['preview', 'card']);
  expect(timeline(kit.attempts)).toEqual(['10 card']);
});

describe('previews', () => {
  it('type at once, show the first text at once, then pace', async () => {
    kit.fault = ({ method, at }) => method === 'typing' && at > 0 && new Promise(() => {});
    preview('');
    await pass(4100);
    for (const text of ['a', 'ab', 'abc']) {
      preview(text);
      await pass(100);
    }
    await pass(25_000);
    preview('abcd');
    await pass(0);
    expect(timeline(kit.attempts)).toEqual(['0 typing', '4000 typing', '4100 a', '5100 abc', '29400 abcd']);
  });

  it.each([
    ['', (previews) => previews.receive({ type: 'preview.end', run: 'r' })],
    ['text', (previews) => previews.receive({ type: 'preview.end', run: 'r' })],
    ['', (previews) => previews.endAll()],
    ['text', (previews) => previews.endAll()],
  ])('of %j leave nothing running once they end', async (text, end) => {
    preview(text);
    await pass(2000);
    end(kit.previews);
    await pass(30_000);
    expect(kit.attempts).toHaveLength(1);
    expect(vi.getTimerCount()).toBe(0);
  });

  it('are one edited message', async () => {
    preview('a', ROOM);
    await pass(10);
    preview('ab', ROOM);
    await pass(60_000);
    expect(kit.sent).toMatchObject([
      { method: 'post', kind: 'preview', text: 'a' },
      { method: 'edit', message: 'm1', text: 'ab' },
    ]);
    expect(kit.facts).toEqual([{ type: 'preview.opened', run: 'r', to: ROOM, message: 'm1' }]);
  });

  it('go on in the message from before a restart', async () => {
    preview('a', ROOM, { message: 'old' });
    await pass(10);
    expect(kit.sent).toMatchObject([{ method: 'edit', message: 'old' }]);
  });

  const STOP = { buttons: [{ label: 'Stop', data: 's' }], placeholder: 'Working' };
  const pause = () => kit.previews.receive({ type: 'preview.end', run: 'r' });
  const messages = () => timeline(kit.attempts.filter(({ method }) => method !== 'typing'));

  it('show their buttons after a silence, and then the first words at once', async () => {
    preview('', DM, STOP);
    await pass(1100);
    preview('a', DM, STOP);
    await pass(10);
    preview('', DM, STOP);
    await pass(60_000);
    expect(timeline(kit.attempts)).toEqual(['0 typing', '1000 Working', '1100 a', '2100 Working']);
    expect(kit.sent.slice(1).map(({ buttons }) => buttons)).toEqual(Array(3).fill(STOP.buttons));
  });

  it('cost no message if the run ends in silence before that', async () => {
    preview('', DM, STOP);
    await pass(900);
    pause();
    await pass(60_000);
    expect(messages()).toEqual([]);
  });

  it('rest while a card is open, and go on in a new message below it', async () => {
    preview('a', DM, STOP);
    await pass(10);
    pause();
    await pass(9990);
    preview('a', DM, { ...STOP, message: 'm1' });
    await pass(60_000);
    expect(messages()).toEqual(['0 a', '11000 a']);
    expect(kit.facts.map(({ message }) => message)).toEqual(['m1', 'm3']);
  });

  it('report a message that was on its way when the run ended', async () => {
    kit.fault = () => new Promise((arrive) => setTimeout(arrive, 500));
    preview('a', DM, STOP);
    await pass(10);
    pause();
    expect(kit.previews.isBusy()).toBe(true);
    await pass(500);
    expect([kit.facts.length, kit.previews.isBusy()]).toEqual([1, false]);
  });

  it('repeat the key of a post whose id a crash lost, and no other key', async () => {
    for (const fields of [{}, {}, { message: 'm1' }, { message: 'm1' }]) {
      preview('a', DM, fields);
      await pass(10);
      kit.previews.endAll();
    }
    const keys = kit.sent.map(({ key }) => key);
    expect(keys.map((key) => keys.indexOf(key))).toEqual([0, 0, 2, 3]);
  });

  it('of several runs share the pace of their chat', async () => {
    for (let tick = 0; tick < 600; tick++) {
      for (const run of ['a', 'b', 'c', 'd']) preview(`${tick}`, DM, { run });
      await pass(100);
    }
    expect(kit.attempts.filter(({ method }) => method === 'edit').length).toBeLessThanOrEqual(60);
  });

  it('follow the run into its thread', async () => {
    preview('a');
    await pass(10);
    preview('a', { ...DM, thread: 't' });
    await pass(10);
    expect(kit.sent.map(({ to }) => to.thread)).toEqual([undefined, 't']);
  });
});
