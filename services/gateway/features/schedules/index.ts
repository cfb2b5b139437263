// Schedules: tasks that run at set times.

import type { Module } from '../../kernel/context.ts';
import { cronCommand, scheduleChoice } from './command.ts';
import { fireSchedule, setNextTime } from './due.ts';
import { deleteAllSchedules, moveSchedules, schedulesNotYetDue } from './store.ts';

export const schedules: Module = {
  commands: [cronCommand],
  choices: [scheduleChoice],
  timers: { schedule: (gw, id) => fireSchedule(gw, Number(id)) },
  calendarTimers: ['schedule'],
  onStart(gw) {
    // The time zone may have changed while the gateway was stopped.
    for (const schedule of schedulesNotYetDue(gw)) setNextTime(gw, schedule);
  },
  onChatMoved: moveSchedules,
  onKeyChanged: deleteAllSchedules,
};
