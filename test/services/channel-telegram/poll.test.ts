// The poller's rules about time, against a scripted API under fake timers.
import { GrammyError } from 'grammy/web';
import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { Refusal } from '../../../services/channel-telegram/api.ts';
import { poll } from '../../../services/channel-telegram/poll.ts';
import { wait } from '../../../shared/channel-kit/wait.ts';

beforeEach(() => vi.useFakeTimers({ now: 1e6 }));
afterEach(() => vi.useRealTimers());

const refusal = (error_code, description, parameters) =>
  new Refusal(new GrammyError('', { ok: false, error_code, description, parameters }, 'getUpdates', {}));
const CONFLICT = refusal(409, 'Conflict: terminated by other getUpdates request');

/** `answer` may throw or return updates. Otherwise the poll runs its course. */
async function run(ms, answer, handle = async () => {}) {
  const [calls, states] = [[], []];
  const at = () => Date.now() - 1e6;
  const call = async (_, args) => {
    calls.push({ at: at(), ...args });
    return (await answer(at(), args)) ?? wait(args.timeout * 1000).then(() => []);
  };
  const report = ({ state }) => state !== states.at(-1) && states.push(state);
  poll({ api: { call }, signal: new AbortController().signal, handle, report });
  await vi.advanceTimersByTimeAsync(ms);
  return { calls, states };
}

it('backs off from 50 seconds of 409, reports them, and recovers', async () => {
  const { calls, states } = await run(70_000, (at) => (at < 50_000 ? Promise.reject(CONFLICT) : undefined));
  expect(states).toEqual(['second-poller', 'polling']);
  expect(calls.length).toBeLessThan(20);
});

it('never calls it healthy while a second poller takes turns with it', async () => {
  let turn = 0;
  const { states } = await run(120_000, () => (turn++ % 2 ? [] : wait(3000).then(() => Promise.reject(CONFLICT))));
  expect(states).toEqual(['second-poller']);
});

it('makes nothing of one 409', async () => {
  const { states } = await run(20_000, (at) => (at ? undefined : Promise.reject(CONFLICT)));
  expect(states).toEqual(['polling']);
});

it('names a webhook, and waits out a 429', async () => {
  expect((await run(10, () => Promise.reject(refusal(409, 'Conflict: webhook is active')))).states).toEqual([
    'webhook',
  ]);
  vi.clearAllTimers();
  const { calls } = await run(34_000, () => Promise.reject(refusal(429, 'Too Many Requests', { retry_after: 35 })));
  expect(calls).toHaveLength(1);
});

it('confirms an update only once it is handled, and keeps no high-water mark', async () => {
  const { calls } = await run(
    40_000,
    (at) => (at ? undefined : [{ update_id: 7 }]),
    (updates) => wait(updates.length * 5000),
  );
  expect(calls.map(({ offset }) => offset)).toEqual([undefined, 8, undefined]);
  expect(calls[1].at).toBe(5000);
});
