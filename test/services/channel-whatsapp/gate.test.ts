import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, afterEach, beforeEach, expect, it, vi } from 'vitest';
import { createGate } from '../../../services/channel-whatsapp/baileys/gate.ts';
import { PRIORITIES } from '../../../shared/channel-kit/channel.ts';
import { makeHome } from '../../support/home.ts';

const home = makeHome();
let files = 0;
afterAll(home.remove);
beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

function newGate() {
  const path = join(home.root, `gate-${files++}.json`);
  const passed: { kind: string; at: number }[] = [];
  const rig = {
    passed,
    gate: createGate(path),
    restart() {
      rig.gate.setOpen(false);
      rig.gate = createGate(path);
      rig.gate.setOpen(true);
    },
    async ask(kind, signal?: AbortSignal) {
      await rig.gate.turn({ kind, signal });
      await rig.gate.write(async () => passed.push({ kind, at: Date.now() }));
    },
    gaps: (apart = 1, list = passed) => list.slice(apart).map(({ at }, index) => at - list[index].at),
  };
  rig.gate.setOpen(true);
  return rig;
}

it('keeps to 12 a minute, the gap and the pace of progress, whatever is asked and whenever it restarts', async () => {
  const step = fc.record({
    kinds: fc.array(fc.constantFrom(...PRIORITIES), { minLength: 1, maxLength: 5 }),
    wait: fc.nat(8000),
    restart: fc.nat(3),
  });
  const holds = fc.asyncProperty(fc.array(step, { minLength: 15, maxLength: 30 }), async (steps) => {
    const rig = newGate();
    for (const { kinds, wait, restart } of steps) {
      if (!restart) rig.restart();
      for (const kind of kinds) void rig.ask(kind);
      await vi.advanceTimersByTimeAsync(wait);
    }
    await vi.runAllTimersAsync();
    const progress = rig.passed.filter(({ kind }) => kind === 'preview');
    expect(Math.min(...rig.gaps())).toBeGreaterThanOrEqual(1200);
    expect(Math.min(...rig.gaps(12))).toBeGreaterThan(60_000);
    expect(Math.min(...rig.gaps(1, progress))).toBeGreaterThanOrEqual(30_000);
  });
  await fc.assert(holds, { seed: 1, numRuns: 20 });
});

it('lets the first go at once, queues the rest with random gaps, and puts cards first', async () => {
  const rig = newGate();
  const start = Date.now();
  for (const kind of [...Array(15).fill('notice'), 'answer', 'card']) void rig.ask(kind);
  await vi.runAllTimersAsync();
  expect(rig.passed[0].at).toBe(start);
  expect(rig.passed.map(({ kind }) => kind)).toEqual(['notice', 'card', 'answer', ...Array(14).fill('notice')]);
  expect(Math.max(...rig.gaps().slice(0, 11))).toBeLessThanOrEqual(3500);
  expect(new Set(rig.gaps().slice(0, 11)).size).toBeGreaterThan(5);
});

it('spends no turn on the progress of a quick task, nor while there is no connection', async () => {
  const rig = newGate();
  const ended = new AbortController();
  const progress = rig.ask('preview', ended.signal);
  await vi.advanceTimersByTimeAsync(3000);
  ended.abort();
  await expect(progress).rejects.toThrow();
  rig.gate.setOpen(false);
  void rig.ask('answer');
  await vi.advanceTimersByTimeAsync(100_000);
  expect(rig.passed).toEqual([]);
  rig.gate.setOpen(true);
  await vi.advanceTimersByTimeAsync(0);
  expect(rig.passed).toEqual([{ kind: 'answer', at: Date.now() }]);
});

it('counts the gap from the end of a slow write', async () => {
  const rig = newGate();
  const start = Date.now();
  await rig.gate.turn({ kind: 'answer' });
  void rig.gate.write(() => new Promise((resolve) => setTimeout(resolve, 10_000)));
  void rig.ask('card');
  await vi.runAllTimersAsync();
  expect(rig.passed[0].at - start).toBeGreaterThanOrEqual(11_200);
});

it('gives no second turn before the first is used, however long the process stalls', async () => {
  const rig = newGate();
  void rig.ask('answer');
  vi.setSystemTime(Date.now() + 5000);
  void rig.ask('card');
  await vi.runAllTimersAsync();
  expect(rig.gaps()[0]).toBeGreaterThanOrEqual(1200);
});

it('is not shut by a clock that was set back', async () => {
  const rig = newGate();
  await rig.ask('answer');
  vi.setSystemTime(Date.now() - 3600_000);
  void rig.ask('answer');
  await vi.advanceTimersByTimeAsync(3500);
  expect(rig.passed).toHaveLength(2);
});
