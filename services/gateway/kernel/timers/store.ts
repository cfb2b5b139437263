// The `timers` table: one deadline for each kind and subject.
import type { Gateway } from '../context.ts';
import { sqlOf } from '../store/sql.ts';

export const nextTimer = (gw: Gateway) => sqlOf(gw).from('timers').get`ORDER BY dueAt, rowid LIMIT 1`;

export const hasTimer = (gw: Gateway, kind: string, subject: string) =>
  sqlOf(gw).exists`SELECT 1 FROM timers WHERE kind = ${kind} AND subject = ${subject}`;

export function saveTimer(gw: Gateway, kind: string, subject: string, dueAt: number) {
  sqlOf(gw).insert('timers', { kind, subject, dueAt: Math.ceil(dueAt) }, 'REPLACE');
}

export function clearTimer(gw: Gateway, kind: string, subject: string) {
  sqlOf(gw).run`DELETE FROM timers WHERE kind = ${kind} AND subject = ${subject}`;
}

export function shiftTimers(gw: Gateway, ms: number, exceptKinds: string[]) {
  sqlOf(gw).run`UPDATE timers SET dueAt = dueAt + ${ms}
    WHERE kind NOT IN (SELECT value FROM json_each(${JSON.stringify(exceptKinds)}))`;
}
