// Groups: the operator's cards that say which rooms are served, and in which workspaces.

import type { Module } from '../../kernel/context.ts';
import { groupListChoice, groupsCommand } from './list.ts';
import { askToServeRoom, offerRoomOnce, roomChoice, titleOfRoom } from './serve.ts';

export const groups: Module = {
  commands: [groupsCommand],
  choices: [roomChoice, groupListChoice],
  onUnservedMessage: askToServeRoom,
  onRoomNeedsWorkspace: (gw, room) => offerRoomOnce(gw, { room, title: titleOfRoom(gw, room) }),
};
