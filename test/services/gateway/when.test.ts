import fc from 'fast-check';
import { expect, it } from 'vitest';
import { nextTimes, splitTimeAndTask } from '../../../services/gateway/features/schedules/when.ts';

const HOUR = 3_600_000;

it.each([
  ['daily 09:00', '0 9 * * *'],
  ['Every day at 9', '0 9 * * *'],
  ['daily 12am', '0 0 * * *'],
  ['daily 12:15 PM:', '15 12 * * *'],
  ['weekdays 9:30', '30 9 * * 1-5'],
  ['weekends\u00a010.00', '0 10 * * 0,6'],
  ['mon 08:00', '0 8 * * 1'],
  ['Mon, Wed and Fridays 5pm', '0 17 * * 1,3,5'],
  ['fri–sun 23:59', '59 23 * * 5-7'],
  ['setiap hari jam 9 malam', '0 21 * * *'],
  ['tiap hari kerja pukul 11 siang', '0 11 * * 1-5'],
  ['senin,kamis jam 5 sore', '0 17 * * 1,4'],
  ['*/15 9-17 * * MON-FRI', '*/15 9-17 * * mon-fri'],
  ['“0 9 1 * *”', '0 9 1 * *'],
  ...[...'‐‑‒–—―−－'].map((dash) => [`0 9 * * 1${dash}5`, '0 9 * * 1-5']),
  ['0 9 – 17 * * Mon — Fri', '0 9-17 * * mon-fri'],
  ['mon—fri 9：30\u202fa.m.', '30 9 * * 1-5'],
  ['\u200e0\u00a09 *\u200b * 1\u2060-5', '0 9 * * 1-5'],
  ['„0 9 L * ?“', '0 9 l * ?'],
  ['« 0 9 1 jan,jul * »', '0 9 1 jan,jul *'],
  ['```0 9 * * 5#2```', '0 9 * * 5#2'],
  ['**0 9 * * 1-5**', '0 9 * * 1-5'],
  ['_daily 9:00_', '0 9 * * *'],
  ['0 9 \\* \\* 1', '0 9 * * 1'],
  ['0 9 ∗ *️⃣ ＊', '0 9 * * *'],
  ['0 9 ** 1', '0 9 * * 1'],
  ['_/15 9 _ * 1', '*/15 9 * * 1'],
  ['@weekly', '@weekly'],
  ['every 2h', 2 * HOUR],
  ['every hour', HOUR],
  ['every 1h 30m', 1.5 * HOUR],
  ['tiap 3 hari', 72 * HOUR],
])('reads %s', (when, meant) => {
  const { rule, task } = splitTimeAndTask(`${when} run the\n  tests`, 0);
  expect(rule).toEqual(typeof meant === 'string' ? { cron: meant } : { everyMs: meant, from: 0 });
  expect(task).toBe('run the\n  tests');
  expect(nextTimes(rule, 3, 0, 'UTC')).toHaveLength(3);
});

it.each(['tomorrow 9:00', 'daily', 'daily 3', 'every 5s', 'every 2', '0 0 9 * * *', 'every 2 days at 9:00', '9:00'])(
  'does not guess at %s',
  (when) => expect(splitTimeAndTask(`${when} things`, 0)).toBeUndefined(),
);

it.each(['0 9 1-5 run the', '0 9   1–5 run all the', '/15 9 1 mon', '0 0 9 * * 1–5', 'every 2 days at 9：00'])(
  'does not guess at %s, where a field was dropped or is left over',
  (when) => expect(splitTimeAndTask(`${when} tests`, 0)).toBeUndefined(),
);

it('leaves the task as it was typed', () => {
  expect(splitTimeAndTask('0 9 * * 1–5 – read “pages 1–5”', 0)).toMatchObject({
    when: '0 9 * * 1-5',
    task: '– read “pages 1–5”',
  });
});

it.each(['daily 25:00', 'mon 9:75', '0 9 31 2 *', '61 * * * *'])('finds no time for %s', (when) =>
  expect(nextTimes(splitTimeAndTask(`${when} x`, 0).rule, 3, Date.now())).toEqual([]),
);

it.each([
  ['2027-03-27T00:00Z', ['03-27T01:30', '03-28T01:', '03-29T00:30']],
  ['2027-10-30T00:00Z', ['10-30T00:30', '10-31T00:30', '11-01T01:30']],
])('runs once a day when the clocks change after %s', (start, expected) => {
  let at = Date.parse(start);
  for (const time of expected) {
    [at] = nextTimes({ cron: '30 2 * * *' }, 1, at + 5, 'Europe/Berlin');
    expect(new Date(at).toISOString()).toContain(time);
  }
});

it('gives only later times, in order, whatever is typed', () => {
  const words = ['*', '*/0', '5', '31', 'L', '1#9', '2-1', 'mon', 'every', 'daily', 'at', '9:30', '2h', 'x', '@daily'];
  const holds = (typed: string[], now: number) => {
    const split = splitTimeAndTask(typed.join(' '), 0);
    const times = split ? nextTimes(split.rule, 3, now, 'UTC') : [];
    return times.every((time, index) => time > (times[index - 1] ?? now));
  };
  const typed = fc.array(fc.constantFrom(...words), { maxLength: 7 });
  fc.assert(fc.property(typed, fc.integer({ min: 0, max: 2e9 }), holds), { seed: 1, numRuns: 2000 });
});
