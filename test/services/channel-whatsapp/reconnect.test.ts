import { EventEmitter } from 'node:events';
import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { stayConnected } from '../../../services/channel-whatsapp/baileys/connection.ts';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
});

const NO_NETWORK = 0;

/** Each socket closes with its code, after being open for so many ms if that is given. */
async function play(lives: [code: number, openMs?: number][], random = 1) {
  vi.spyOn(Math, 'random').mockReturnValue(random);
  const pauses: number[] = [];
  let closedAt: number | undefined;
  async function dial() {
    if (closedAt) pauses.push(Date.now() - closedAt);
    const [ev, ws] = [new EventEmitter(), new EventEmitter()];
    const [statusCode, openMs] = lives.shift() ?? [408];
    setTimeout(() => {
      if (statusCode !== NO_NETWORK) ws.emit('open');
      if (openMs) ev.emit('connection.update', { connection: 'open' });
    });
    setTimeout(() => {
      closedAt = Date.now();
      ev.emit('connection.update', { connection: 'close', lastDisconnect: { error: { output: { statusCode } } } });
    }, openMs ?? 1);
    return { ev, ws, end() {} };
  }
  const ending = stayConnected({ dial, onOpen() {}, onClose() {} }, new AbortController().signal);
  await vi.runAllTimersAsync();
  return { ending: await ending, seconds: pauses.map((ms) => ms / 1000) };
}

it('doubles from 5 s with full jitter, and stops after six', async () => {
  expect(await play([])).toEqual({ ending: 'exhausted', seconds: [5, 10, 20, 40, 80, 160] });
  expect((await play([], 0.1)).seconds).toEqual([0.5, 1, 2, 4, 8, 16]);
});

it('does not count a try that found no network, and looks for one at least every half minute', async () => {
  const outage = Array.from({ length: 8 }, () => [NO_NETWORK]);
  expect(await play([[428], ...outage])).toEqual({
    ending: 'exhausted',
    seconds: [5, 5, 10, 20, 30, 30, 30, 30, 30, 10, 20, 40, 80, 160],
  });
});

it('starts over only after a minute of steady connection', async () => {
  const { seconds } = await play([[428], [503, 59_000], [500, 60_000], [401]]);
  expect(seconds).toEqual([5, 10, 5]);
});

it('reconnects at once when asked to, but not in a loop', async () => {
  expect((await play([[515], [515], [401]])).seconds).toEqual([0, 5]);
});

it.each([
  [401, 'loggedOut'],
  [411, 'loggedOut'],
  [403, 'banned'],
  [440, 'replaced'],
])('never retries %i', async (code, ending) => {
  expect(await play([[code, 100_000]])).toEqual({ ending, seconds: [] });
});
