// Timers are database rows, so they survive a restart. A timer may fire after its reason has gone, so each handler must
// check that its work is still needed.

import type { Row } from '../../../../shared/schema/rows.ts';
import type { Gateway } from '../context.ts';
import { inMemory } from '../context.ts';
import { transactAfterCommit, tryToCommit } from '../transactions/transactions.ts';
import { clearTimer, nextTimer, saveTimer, shiftTimers } from './store.ts';

declare module '../context.ts' {
  interface Module {
    /** Maps each kind of timer to the function that runs when such a timer is due. */
    timers?: Record<string, (gw: Gateway, subject: string) => void>;
    /** Called after a timer's handler threw and its transaction was rolled back. The timer does not fire again. */
    onTimerFailed?(gw: Gateway, kind: string, subject: string): void;
    /**
     * The kinds of timer that are due at a calendar time, such as 09:00. They are not moved when the system clock is
     * set back.
     */
    calendarTimers?: string[];
    /**
     * Called when the system clock was set back. `ms` is the change, so it is negative. Every timer that is not listed
     * in `calendarTimers` has already been shifted by it.
     */
    onClockSetBack?(gw: Gateway, ms: number): void;
  }
}

/**
 * The longest wait between two checks for due timers. `setTimeout` pauses while the machine sleeps, so one long timeout
 * could fire far too late.
 */
const MAX_TIMER_CHECK_INTERVAL_MS = 30_000;
/** A busy gateway handles many facts between two wake-ups, and each may set a timer. One at a time would fall behind. */
const MAX_TIMERS_PER_WAKE_UP = 16;
const COMMIT_RETRY_MS = 1000;
const CLOCK_DRIFT_TOLERANCE_MS = 1000;

/**
 * How far the wall clock is ahead of the monotonic clock, in milliseconds. The offset shrinks when the system clock is
 * set back.
 */
const clockOffsetMs = () => Date.now() - performance.now();

const clockState = inMemory(() => ({
  offset: clockOffsetMs(),
  alarm: undefined as NodeJS.Timeout | undefined,
  isAlarmImmediate: false,
}));

const wasClockSetBack = (gw: Gateway) => clockOffsetMs() < clockState(gw).offset - CLOCK_DRIFT_TOLERANCE_MS;

/**
 * If the system clock was set back, moves the timers back by the same amount, so that no wait gets longer. A jump
 * forward is ignored, because it usually means that the machine slept and the time has really passed.
 */
function adjustForClockChange(gw: Gateway) {
  const offset = clockOffsetMs();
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

export function cancelWakeUp(gw: Gateway) {
  clearTimeout(clockState(gw).alarm);
  clockState(gw).isAlarmImmediate = false;
}

function scheduleWakeUp(gw: Gateway, delayMs: number) {
  // If each commit set an immediate alarm anew, a stream of commits would keep it from ever going off.
  if (delayMs <= 0 && clockState(gw).isAlarmImmediate) return;
  cancelWakeUp(gw);
  clockState(gw).isAlarmImmediate = delayMs <= 0;
  clockState(gw).alarm = setTimeout(
    () => handleWakeUp(gw),
    Math.max(0, Math.min(delayMs, MAX_TIMER_CHECK_INTERVAL_MS)),
  );
}

/**
 * Schedules a wake-up for the next timer. Called after every commit, since any commit may have set an earlier timer.
 */
export function scheduleNextWakeUp(gw: Gateway) {
  scheduleWakeUp(gw, wasClockSetBack(gw) ? 0 : (nextTimer(gw)?.dueAt ?? Infinity) - Date.now());
}

function fireTimer(gw: Gateway, { kind, subject }: Row<'timers'>) {
  const clearThisTimer = () => clearTimer(gw, kind, subject);
  const runHandlers = () => {
    clearThisTimer();
    for (const module of gw.modules) module.timers?.[kind]?.(gw, subject);
  };
  const recoverFromHandlerError = () => {
    clearThisTimer();
    transactAfterCommit(gw, `failed timer ${kind}`, () => {
      for (const module of gw.modules) module.onTimerFailed?.(gw, kind, subject);
    });
  };
  return tryToCommit(gw, `timer ${kind}`, runHandlers, recoverFromHandlerError);
}

/** Returns false if the disk failed. A handler that sets its timer again, to pause in long work, ends the round. */
function fireDueTimers(gw: Gateway) {
  const now = Date.now();
  const firedTimers = new Set<string>();
  while (firedTimers.size < MAX_TIMERS_PER_WAKE_UP) {
    const timer = nextTimer(gw);
    if (!timer || timer.dueAt > now || firedTimers.has(`${timer.kind} ${timer.subject}`)) break;
    firedTimers.add(`${timer.kind} ${timer.subject}`);
    if (!fireTimer(gw, timer)) return false;
  }
  return true;
}

function handleWakeUp(gw: Gateway) {
  cancelWakeUp(gw);
  const wasCommitted = wasClockSetBack(gw)
    ? tryToCommit(gw, 'clock', () => adjustForClockChange(gw))
    : fireDueTimers(gw);
  if (wasCommitted) scheduleNextWakeUp(gw);
  else scheduleWakeUp(gw, COMMIT_RETRY_MS);
}
