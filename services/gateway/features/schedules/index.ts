// Schedules: tasks that run at set times.

import { paragraphs } from '../../../../shared/markdown/write.ts';
import { notify } from '../../core/conversations/messages.ts';
import type { Module } from '../../kernel/context.ts';
import { placeOfRow } from '../../kernel/outbox/place.ts';
import { peerTexts } from '../../kernel/peers/texts.ts';
import { cronCommand, scheduleChoice } from './command.ts';
import { fireSchedule, removeSchedulesOfLostRights, setNextTime } from './due.ts';
import { deleteAllSchedules, findSchedule, moveSchedules, schedulesNotYetDue } from './store.ts';
import { scheduleTexts } from './texts.ts';

export const schedules: Module = {
  commands: [cronCommand],
  choices: [scheduleChoice],
  timers: { schedule: (gw, id) => fireSchedule(gw, Number(id)) },
  onTimerFailed(gw, kind, id) {
    const schedule = kind === 'schedule' && findSchedule(gw, Number(id));
    if (!schedule) return;
    setNextTime(gw, schedule);
    const dueText = scheduleTexts[gw.language].due(schedule.id, schedule.typed);
    notify(gw, placeOfRow(schedule), paragraphs(dueText, peerTexts[gw.language].bug));
  },
  calendarTimers: ['schedule'],
  onStart(gw) {
    // Recompute when each schedule is due, since the time zone may have changed while the gateway was stopped.
    for (const schedule of schedulesNotYetDue(gw)) setNextTime(gw, schedule);
  },
  onConfigChanged(gw, before) {
    if (before.timeZone === gw.config.timeZone) return;
    for (const schedule of schedulesNotYetDue(gw)) setNextTime(gw, schedule);
  },
  onRightsChanged: removeSchedulesOfLostRights,
  onChatMoved: moveSchedules,
  onKeyChanged: deleteAllSchedules,
};
