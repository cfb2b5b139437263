// Deadlines are rows, so they outlast a restart. A handler checks that its subject still needs it.
import type { Gateway } from '../gateway.ts';

export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

export type TimerKind =
  | 'inbox'
  | 'choice'
  | 'reminder'
  | 'trust'
  | 'retry'
  | 'prune'
  | 'ask'
  | 'recall'
  | 'observe'
  | 'titen'
  | 'memory'
  | 'wipe'
  | 'schedule'
  | 'unheard';

const JITTER_MS = 1000;
const clockOffset = () => Date.now() - performance.now();
let knownOffset = clockOffset();

export const wasSetBack = () => clockOffset() < knownOffset - JITTER_MS;

/**
 * A clock that is set back must not stretch a trust window or a wait, so the deadlines go back with it.
 * One that leaps ahead, as after sleep, means that the time has really passed. A schedule follows the clock either way.
 */
export function followClock(gw: Gateway) {
  const offset = clockOffset();
  const jump = Math.round(offset - knownOffset);
  if (wasSetBack()) {
    gw.db.run`UPDATE timers SET dueAt = dueAt + ${jump} WHERE kind != 'schedule'`;
    gw.db.run`UPDATE inbox SET dueAt = dueAt + ${jump}, openUntil = openUntil + ${jump}`;
  }
  knownOffset = offset;
  return true;
}

export function setTimer(gw: Gateway, kind: TimerKind, subject: string, dueAt: number) {
  followClock(gw);
  gw.db.run`INSERT OR REPLACE INTO timers VALUES (${kind}, ${subject}, ${Math.ceil(dueAt)})`;
}

export function clearTimer(gw: Gateway, kind: TimerKind, subject: string) {
  gw.db.run`DELETE FROM timers WHERE kind = ${kind} AND subject = ${subject}`;
}
