// Timers in a gateway that is never idle.
import { afterEach, expect, it, vi } from 'vitest';
import { setTimer } from '../../../services/gateway/kernel/timers/timers.ts';
import { transact } from '../../../services/gateway/kernel/transactions/transactions.ts';
import { startInProcess } from '../../support/in-process.ts';

afterEach(() => vi.useRealTimers());

/** Sets a timer for each subject, due now. Returns what fires before anything else that is scheduled from here on. */
function firedInOneTurn(subjects: string[], { commitsMeanwhile = false, setsAgain = false }) {
  vi.useFakeTimers();
  const fired: string[] = [];
  function note(gw, subject: string) {
    fired.push(subject);
    if (setsAgain) setTimer(gw, 'note', subject, Date.now());
  }
  const { gw } = startInProcess({ features: [{ timers: { note } }] });
  for (const subject of subjects) transact(gw, () => setTimer(gw, 'note', subject, Date.now()));
  let firedInTime: string[] = [];
  setTimeout(() => {
    firedInTime = [...fired];
  });
  if (commitsMeanwhile) transact(gw, () => {});
  vi.advanceTimersByTime(1);
  return firedInTime;
}

it('does not put a due timer off at each commit', () =>
  expect(firedInOneTurn(['a'], { commitsMeanwhile: true })).toEqual(['a']));

it('fires several due timers in one turn of the event loop', () =>
  expect(firedInOneTurn(['a', 'b', 'c'], {})).toEqual(['a', 'b', 'c']));

it('lets other work in before a timer fires a second time', () =>
  expect(firedInOneTurn(['a', 'b'], { setsAgain: true })).toEqual(['a', 'b']));
