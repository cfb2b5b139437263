// A schedule queues an ordinary task whenever it is due. Timed grants do not apply to scheduled runs.
import { isAcceptedRoom, isServed, isServedRoom } from '../../core/conversations/chats.ts';
import { notify, send } from '../../core/conversations/messages.ts';
import { placeOf, titleFrom } from '../../core/conversations/sessions.ts';
import { chatAt, findSession, insertSession, latestSessionIn, updateSession } from '../../core/conversations/store.ts';
import { openThread } from '../../core/conversations/threads.ts';
import { askerAt, hasMakerLostRights, isPermitted } from '../../core/people/access.ts';
import { enqueue, isQueueFull } from '../../core/runs/queue.ts';
import { openRunsIn } from '../../core/runs/store.ts';
import { slugsOf, workspacesOf } from '../../core/workspaces/workspaces.ts';
import { audit } from '../../kernel/audit/audit.ts';
import type { Gateway } from '../../kernel/context.ts';
import { type Place, placeOfRow } from '../../kernel/outbox/place.ts';
import { restoredAt } from '../../kernel/store/store.ts';
import { clearTimer } from '../../kernel/timers/store.ts';
import { setTimer } from '../../kernel/timers/timers.ts';
import type { Schedule } from './store.ts';
import {
  addToTodaysCount,
  allSchedules,
  deleteSchedule,
  findSchedule,
  promptOfSchedule,
  todaysScheduleCounts,
  updateSchedule,
} from './store.ts';
import { scheduleTexts } from './texts.ts';
import { nextTimes } from './when.ts';

export function removeSchedule(gw: Gateway, id: number) {
  deleteSchedule(gw, id);
  clearTimer(gw, 'schedule', String(id));
}

/**
 * Sets when the schedule is next due. The time is counted from now, so a schedule that missed several times runs only
 * once.
 */
export function setNextTime(gw: Gateway, { id, rule }: Pick<Schedule, 'id' | 'rule'>) {
  const [dueAt] = nextTimes(JSON.parse(rule), 1, Date.now(), gw.config.timeZone);
  if (!dueAt) return removeSchedule(gw, id);
  updateSchedule(gw, id, { dueAt });
  setTimer(gw, 'schedule', String(id), dueAt);
}

/**
 * Whether the schedule may still run: its owner is an operator, its chat is served, and that chat may use its
 * workspace.
 */
export function canScheduleRun(gw: Gateway, schedule: Schedule) {
  const { sender, workspace } = schedule;
  const place = placeOfRow(schedule);
  return (
    isPermitted(gw, askerAt(place, sender), 'operate', workspace) &&
    isServed(gw, place, sender) &&
    slugsOf(workspacesOf(gw, place)).includes(workspace)
  );
}

export function removeSchedulesOfLostRights(gw: Gateway) {
  for (const { id, channel, sender, workspace } of allSchedules(gw)) {
    if (!hasMakerLostRights(gw, { channel, id: sender }, workspace)) continue;
    removeSchedule(gw, id);
    audit(gw, 'schedule.removed', { actor: 'config' }, { schedule: id });
  }
}

export const isDailyCapReached = (gw: Gateway) =>
  todaysScheduleCounts(gw).queued >= gw.config.limits.dailyScheduledRuns;

function reasonToSkip(gw: Gateway, schedule: Schedule) {
  const { workspace, session, dueAt } = schedule;
  if (!canScheduleRun(gw, schedule)) return 'not served';
  if (dueAt <= restoredAt(gw)) return 'due before a restore';
  if (openRunsIn(gw, workspace).some((run) => run.session === session && run.origin === 'schedule'))
    return 'unfinished';
  if (isQueueFull(gw, workspace)) return 'queue full';
  return isDailyCapReached(gw) ? 'daily cap' : undefined;
}

/** Counts a scheduled run that the daily cap has skipped. The chat is told only of the day's first skip. */
function recordSkipAtDailyCap(gw: Gateway, place: Place) {
  const text = scheduleTexts[gw.language].capReached(gw.config.limits.dailyScheduledRuns);
  if (!todaysScheduleCounts(gw).skipped) send(gw, place, { kind: 'answer', text });
  addToTodaysCount(gw, 'skipped');
}

function skipSchedule(gw: Gateway, schedule: Schedule, why: string) {
  const place = placeOfRow(schedule);
  audit(gw, 'schedule.skipped', {}, { schedule: schedule.id, why });
  if (why === 'daily cap') recordSkipAtDailyCap(gw, place);
  // If the room has no usable workspace, ask the operator to pick one now. The next message in the room would prompt
  // that too, but might not come for weeks.
  if (place.chat.room && isAcceptedRoom(gw, place) && !isServedRoom(gw, place))
    for (const module of gw.modules) module.onRoomNeedsWorkspace?.(gw, place);
}

/**
 * Finds or creates the session in which a schedule runs. All its runs share one session, until someone closes that
 * session.
 */
function sessionOfSchedule(gw: Gateway, schedule: Schedule, prompt: string) {
  const existingSession = findSession(gw, schedule.session);
  if (existingSession && !existingSession.closedAt) return existingSession;
  const place = placeOfRow(schedule);
  const hasOwnThread = Boolean(schedule.threads && !chatAt(gw, place).linear);
  const sessionFields = { ...schedule, title: titleFrom(gw, `⏰ ${prompt}`), ownThread: hasOwnThread };
  const session = insertSession(gw, hasOwnThread ? { ...place, thread: undefined } : place, sessionFields);
  if (hasOwnThread) openThread(gw, session, { hasTask: true });
  updateSchedule(gw, schedule.id, { session: session.id });
  return session;
}

export function fireSchedule(gw: Gateway, id: number) {
  const schedule = findSchedule(gw, id);
  if (!schedule) return;
  setNextTime(gw, schedule);
  const why = reasonToSkip(gw, schedule);
  if (why) return skipSchedule(gw, schedule, why);

  const prompt = promptOfSchedule(gw, schedule);
  const sessionUserWasIn = latestSessionIn(gw, placeOfRow(schedule), schedule.workspace);
  const session = sessionOfSchedule(gw, schedule, prompt);
  addToTodaysCount(gw, 'queued');
  audit(gw, 'schedule.due', { session: session.id }, { schedule: id });
  notify(gw, placeOf(session), scheduleTexts[gw.language].due(id, schedule.typed));
  enqueue(gw, session, { task: { prompt }, sender: schedule.sender, origin: 'schedule' });
  // In a chat without threads, the user's next message must still go to their own session, not the schedule's.
  if (sessionUserWasIn && sessionUserWasIn.id !== session.id && !session.ownThread)
    updateSession(gw, session.id, { usedAt: sessionUserWasIn.usedAt - 1 });
}
