// /groups lists the served rooms, to stop serving one or to change its workspaces.

import type { Option } from '../../core/choices/kind.ts';
import { choiceKind, NoPayload } from '../../core/choices/kind.ts';
import { offerInReply } from '../../core/choices/offer.ts';
import { acceptedRoomIds, roomAt } from '../../core/conversations/chats.ts';
import type { Command } from '../../core/conversations/command.ts';
import { notify } from '../../core/conversations/messages.ts';
import { updateChat } from '../../core/conversations/store.ts';
import { directChatOf, isListedInConfig } from '../../core/people/access.ts';
import { bindRoom, slugsOf, workspacesOf } from '../../core/workspaces/workspaces.ts';
import { audit } from '../../kernel/audit/audit.ts';
import { offerRoom, titleOfRoom } from './serve.ts';
import { groupTexts } from './texts.ts';

const EDIT_PREFIX = 'edit:';

/**
 * The /groups card. An option's value is `<room id>` to stop serving the room, or `edit:<room id>` to change its
 * workspaces.
 */
export const groupListChoice = choiceKind({
  name: 'leave',
  payload: NoPayload,
  needs: 'administer',
  decide(gw, { channel, principal }, { actor, value }) {
    const texts = groupTexts[gw.language];
    const room = roomAt(channel, value.replace(EDIT_PREFIX, ''));
    const title = titleOfRoom(gw, room);
    if (value.startsWith(EDIT_PREFIX)) {
      offerRoom(
        gw,
        { room, title, picked: slugsOf(workspacesOf(gw, room)) },
        { place: directChatOf({ channel, id: principal }) },
      );
      return texts.pickInOwnChat(title);
    }
    updateChat(gw, room, { pairedAt: null });
    audit(gw, 'room.left', { actor }, { chat: room.chat.id });
    bindRoom(gw, room, [], actor);
    notify(gw, room, texts.roomFarewell);
    return texts.roomDeclined(title);
  },
});

export const groupsCommand: Command = {
  name: 'groups',
  about: {
    en: "Change a group's workspaces, or stop serving it",
    id: 'Ubah workspace sebuah grup, atau berhenti melayaninya',
  },
  needs: 'administer',
  run(gw, message) {
    const texts = groupTexts[gw.language];
    const { channel, chat } = message;
    const hasSeveralWorkspaces = gw.config.workspaces.length > 1;
    // When /groups is used inside a room, list only that room.
    const roomIds = chat.room ? [chat.id] : acceptedRoomIds(gw, channel);
    const options: Option[] = [];
    for (const id of roomIds) {
      const room = roomAt(channel, id);
      const title = titleOfRoom(gw, room);
      if (!isListedInConfig(gw, room)) options.push({ value: id, label: texts.leaveButton(title) });
      if (hasSeveralWorkspaces) options.push({ value: EDIT_PREFIX + id, label: texts.workspacesButton(title) });
    }
    if (!options.length) return texts.noRooms;
    const text = hasSeveralWorkspaces ? texts.whichRoomOrWorkspaces : texts.whichRoom;
    return offerInReply(gw, groupListChoice, message, { text, options, payload: null, quiet: true });
  },
};
