// Joined machines: serves the workspaces that they announce, and keeps their tasks right while they come and go.
import type { Module } from '../../kernel/context.ts';
import { claimOwnSlugs, receiveAnnouncement } from './announce.ts';
import { takeBackLateOrders } from './late-orders.ts';
import { confirmOldTasks, oldTaskChoice, withdrawOldTaskCard } from './old-tasks.ts';
import {
  describeMachines,
  listMachines,
  tellChatsOfOutage,
  tellChatsOfReturn,
  tellThatMachineIsAwaited,
} from './presence.ts';
import { removeMachine, removeUnenrolledMachines } from './remove.ts';

export const machines: Module = {
  requests: {
    'machine.announced': receiveAnnouncement,
    'machine.removed': (gw, { machine }) => removeMachine(gw, machine),
    machines: listMachines,
  },
  choices: [oldTaskChoice],
  describeStatus: describeMachines,
  onStart(gw) {
    claimOwnSlugs(gw);
    removeUnenrolledMachines(gw);
  },
  onConfigChanged: claimOwnSlugs,
  onMachineOffline: tellChatsOfOutage,
  onWaitForMachine: tellThatMachineIsAwaited,
  onMachineReturning(gw, machine, reachedOrders, offlineSince) {
    takeBackLateOrders(gw, machine, reachedOrders);
    if (offlineSince === null) return;
    tellChatsOfReturn(gw, machine);
    confirmOldTasks(gw, machine, offlineSince);
  },
  onRunEnded: withdrawOldTaskCard,
};
