// Reads and writes two tables: `schedules`, and `scheduleCounts`, which counts today's runs against the daily cap.
import { scheduleCountsOn } from '../../../../shared/schema/budget.ts';
import type { NewRow, Row } from '../../../../shared/schema/rows.ts';
import type { Gateway } from '../../kernel/context.ts';
import { SealedText, seal, unseal } from '../../kernel/store/sealed.ts';
import { sqlOf } from '../../kernel/store/sql.ts';
import { today } from '../../kernel/today.ts';

export type Schedule = Row<'schedules'>;

export const findSchedule = (gw: Gateway, id: number) => sqlOf(gw).from('schedules').get`WHERE id = ${id}`;

export const schedulesNotYetDue = (gw: Gateway) => sqlOf(gw).from('schedules').all`WHERE dueAt > ${Date.now()}`;

export const allSchedules = (gw: Gateway) => sqlOf(gw).from('schedules').all`ORDER BY id`;

export const promptOfSchedule = (gw: Gateway, schedule: Schedule) => unseal(gw, SealedText, schedule.task);

/** Returns the new schedule's id. The caller must set its next time. */
export const insertSchedule = (gw: Gateway, row: Omit<NewRow<'schedules'>, 'task' | 'dueAt'>, prompt: string) =>
  sqlOf(gw).insert('schedules', { ...row, task: seal(gw, SealedText, prompt), dueAt: 0 });

export function updateSchedule(gw: Gateway, id: number, changes: Partial<Pick<Schedule, 'dueAt' | 'session'>>) {
  sqlOf(gw).update('schedules', { id }, changes);
}

export function deleteSchedule(gw: Gateway, id: number) {
  sqlOf(gw).run`DELETE FROM schedules WHERE id = ${id}`;
}

export function deleteAllSchedules(gw: Gateway) {
  sqlOf(gw).run`DELETE FROM schedules`;
}

export function moveSchedules(gw: Gateway, channel: string, from: string, to: string) {
  sqlOf(gw).update('schedules', { channel, chat: from }, { chat: to });
}

export const todaysScheduleCounts = (gw: Gateway) => scheduleCountsOn(sqlOf(gw), today(gw));

export function addToTodaysCount(gw: Gateway, outcome: 'queued' | 'skipped') {
  const counts = todaysScheduleCounts(gw);
  sqlOf(gw).run`DELETE FROM scheduleCounts`;
  sqlOf(gw).insert('scheduleCounts', { ...counts, [outcome]: counts[outcome] + 1 });
}
