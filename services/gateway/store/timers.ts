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

export function setTimer(gw: Gateway, kind: TimerKind, subject: string, dueAt: number) {
  gw.db.run`INSERT OR REPLACE INTO timers VALUES (${kind}, ${subject}, ${Math.ceil(dueAt)})`;
}

export function clearTimer(gw: Gateway, kind: TimerKind, subject: string) {
  gw.db.run`DELETE FROM timers WHERE kind = ${kind} AND subject = ${subject}`;
}
