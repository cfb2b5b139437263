// A schedule puts an ordinary task in the queue whenever it is due. No window covers such a run.

import { restoredAt } from '../../../shared/store/void.ts';
import { scheduleTexts } from '../../../shared/texts/schedules.ts';
import { audit } from '../audit/audit.ts';
import type { Gateway } from '../gateway.ts';
import { isOperator, isServed } from '../intake/access.ts';
import { mayUse } from '../intake/bindings.ts';
import { chatAt } from '../intake/chats.ts';
import { notify, placeIn } from '../outbox/outbox.ts';
import { enqueue, queueIsFull } from '../runs/queue.ts';
import { openRunsIn } from '../runs/runs.ts';
import { findWorkspace } from '../sessions/find.ts';
import { findSession, insertSession, latestSessionIn, placeOf, titleFrom } from '../sessions/sessions.ts';
import { openThread } from '../sessions/threads.ts';
import { clearTimer, setTimer } from '../store/timers.ts';
import { nextTimes } from './when.ts';

export interface Schedule {
  id: number;
  channel: string;
  chat: string;
  room: number;
  sender: string;
  thread: string | null;
  threads: number;
  workspace: string;
  typed: string;
  rule: string;
  task: Buffer;
  session: string | null;
  dueAt: number;
}

export function removeSchedule(gw: Gateway, id: number) {
  gw.db.run`DELETE FROM schedules WHERE id = ${id}`;
  clearTimer(gw, 'schedule', String(id));
}

/** Counts from now, so however many times were missed, they make one run. */
export function arm(gw: Gateway, { id, rule }: Pick<Schedule, 'id' | 'rule'>) {
  const [dueAt] = nextTimes(JSON.parse(rule), 1, Date.now(), gw.config.timeZone);
  if (!dueAt) return removeSchedule(gw, id);
  gw.db.run`UPDATE schedules SET dueAt = ${dueAt} WHERE id = ${id}`;
  setTimer(gw, 'schedule', String(id), dueAt);
}

/** The time zone may have changed while the gateway was stopped. */
export function rearmSchedules(gw: Gateway) {
  for (const schedule of gw.db.all<Schedule>`SELECT * FROM schedules WHERE dueAt > ${Date.now()}`) arm(gw, schedule);
}

/** Whether the config still has its owner as operator, its chat and its workspace. */
export function canRun(gw: Gateway, schedule: Schedule) {
  const { channel, sender, workspace } = schedule;
  return (
    isOperator(gw, channel, sender) &&
    isServed(gw, channel, { ...placeIn(schedule), sender: { id: sender, name: '' } }) &&
    findWorkspace(gw, workspace)?.slug === workspace &&
    mayUse(gw, placeIn(schedule), workspace)
  );
}

function obstacleTo(gw: Gateway, schedule: Schedule) {
  const { workspace, session, dueAt } = schedule;
  if (!canRun(gw, schedule)) return 'not served';
  if (dueAt <= restoredAt(gw.db)) return 'due before a restore';
  if (openRunsIn(gw, workspace).some((run) => run.session === session && run.origin === 'schedule'))
    return 'unfinished';
  return queueIsFull(gw, workspace) ? 'queue full' : undefined;
}

function sessionFor(gw: Gateway, schedule: Schedule, prompt: string) {
  const kept = findSession(gw, schedule.session);
  if (kept && !kept.closedAt) return kept;
  const place = placeIn(schedule);
  const ownThread = Boolean(schedule.threads && !chatAt(gw, place).linear);
  const fields = { ...schedule, title: titleFrom(gw, `⏰ ${prompt}`), ownThread };
  const session = insertSession(gw, ownThread ? { ...place, thread: undefined } : place, fields);
  if (ownThread) openThread(gw, session, { busy: true });
  gw.db.run`UPDATE schedules SET session = ${session.id} WHERE id = ${schedule.id}`;
  return session;
}

export function fireSchedule(gw: Gateway, id: string) {
  const schedule = gw.db.get<Schedule>`SELECT * FROM schedules WHERE id = ${Number(id)}`;
  if (!schedule) return;
  arm(gw, schedule);
  const why = obstacleTo(gw, schedule);
  if (why) return audit(gw, 'schedule.skipped', {}, { schedule: schedule.id, why });

  const prompt = gw.vault.open<string>(schedule.task);
  const current = latestSessionIn(gw, placeIn(schedule), schedule.workspace);
  const session = sessionFor(gw, schedule, prompt);
  audit(gw, 'schedule.due', { session: session.id }, { schedule: schedule.id });
  notify(gw, placeOf(session), scheduleTexts[gw.language].due(schedule.id, schedule.typed));
  enqueue(gw, session, { task: { prompt }, sender: schedule.sender, origin: 'schedule' });
  // Where sessions share a conversation, the next message must still reach the one that its sender was in.
  if (current && current.id !== session.id && !session.ownThread)
    gw.db.run`UPDATE sessions SET usedAt = ${current.usedAt - 1} WHERE id = ${session.id}`;
}
