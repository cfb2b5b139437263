// Timers are database rows, so they survive a restart. A timer's handler must check that its work is still needed.

import type { Row } from '../../../../shared/schema/rows.ts';
import type { Gateway } from '../context.ts';
import { inMemory } from '../context.ts';
import { commitNext, tryToCommit } from '../transactions/transactions.ts';
import { clearTimer, nextTimer, saveTimer, shiftTimers } from './store.ts';

declare module '../context.ts' {
  interface Module {
    /** The handlers of timers that are due, by the timer's kind. */
    timers?: Record<string, (gw: Gateway, subject: string) => void>;
    /** A timer's handler threw, and its transaction was rolled back. The timer is cleared. */
    onTimerFailed?(gw: Gateway, kind: string, subject: string): void;
    /**
     * The kinds of timer that are due at a calendar time, such as 09:00. They are not moved when the system clock is
     * set back.
     */
    calendarTimers?: string[];
    /**
     * The system clock was set back by `ms`, which is negative. All timers but the calendar timers have already moved.
     */
    onClockSetBack?(gw: Gateway, ms: number): void;
  }
}

/** setTimeout stands still while the machine sleeps, so the wall clock is read at least this often. */
const LONGEST_WAIT_MS = 30_000;
const RETRY_MS = 1000;
const CLOCK_JITTER_MS = 1000;

/** How far the wall clock is ahead of the monotonic clock. */
const clockOffset = () => Date.now() - performance.now();

const clockState = inMemory(() => ({ offset: clockOffset(), alarm: undefined as NodeJS.Timeout | undefined }));

const wasClockSetBack = (gw: Gateway) => clockOffset() < clockState(gw).offset - CLOCK_JITTER_MS;

/**
 * If the system clock was set back, moves the timers back too, so that no trust window or wait gets longer. A jump
 * forward moves nothing: after sleep, that time has really passed.
 */
function adjustForClockChange(gw: Gateway) {
  const offset = clockOffset();
  if (wasClockSetBack(gw)) {
    const shiftMs = Math.round(offset - clockState(gw).offset);
    shiftTimers(
      gw,
      shiftMs,
      gw.modules.flatMap((module) => module.calendarTimers ?? []),
    );
    for (const module of gw.modules) module.onClockSetBack?.(gw, shiftMs);
  }
  clockState(gw).offset = offset;
}

export function setTimer(gw: Gateway, kind: string, subject: string, dueAt: number) {
  adjustForClockChange(gw);
  saveTimer(gw, kind, subject, dueAt);
}

export function stopAlarm(gw: Gateway) {
  clearTimeout(clockState(gw).alarm);
}

function scheduleWakeUp(gw: Gateway, delayMs: number) {
  stopAlarm(gw);
  clockState(gw).alarm = setTimeout(() => wake(gw), Math.max(0, Math.min(delayMs, LONGEST_WAIT_MS)));
}

/**
 * Schedules a wake-up for the next timer. Called after every commit, since any commit may have set an earlier timer.
 */
export function setAlarm(gw: Gateway) {
  scheduleWakeUp(gw, wasClockSetBack(gw) ? 0 : (nextTimer(gw)?.dueAt ?? Infinity) - Date.now());
}

function fireTimer(gw: Gateway, { kind, subject }: Row<'timers'>) {
  const clear = () => clearTimer(gw, kind, subject);
  const work = () => {
    clear();
    for (const module of gw.modules) module.timers?.[kind]?.(gw, subject);
  };
  const recover = () => {
    clear();
    commitNext(gw, `failed timer ${kind}`, () => {
      for (const module of gw.modules) module.onTimerFailed?.(gw, kind, subject);
    });
  };
  return tryToCommit(gw, `timer ${kind}`, work, recover);
}

function wake(gw: Gateway) {
  const timer = nextTimer(gw);
  let wasCommitted: boolean;
  if (wasClockSetBack(gw)) wasCommitted = tryToCommit(gw, 'clock', () => adjustForClockChange(gw));
  else if (timer && timer.dueAt <= Date.now()) wasCommitted = fireTimer(gw, timer);
  else return setAlarm(gw);
  if (!wasCommitted) scheduleWakeUp(gw, RETRY_MS);
}
