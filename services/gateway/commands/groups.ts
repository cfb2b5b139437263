// Lists the served rooms, to stop serving one or to change its workspaces.
import { actorOf } from '../../../shared/store/actor.ts';
import { intakeTexts } from '../../../shared/texts/intake.ts';
import { audit } from '../audit/audit.ts';
import { type ChoiceKind, type Option, offerInReply } from '../choices/choices.ts';
import type { Gateway } from '../gateway.ts';
import { bindRoom, workspacesOf } from '../intake/bindings.ts';
import { chatAt } from '../intake/chats.ts';
import { endWorkOutsideBinding, offerRoom } from '../intake/rooms.ts';
import { notify, type Place } from '../outbox/outbox.ts';
import type { Handler } from './command.ts';

const EDIT = 'edit:';

const roomAt = (channel: string, id: string): Place => ({ channel, chat: { id, room: true } });

const titleOf = (gw: Gateway, room: Place) => chatAt(gw, room).title ?? room.chat.id;

function leave(gw: Gateway, room: Place, actor: string) {
  const { channel, chat } = room;
  gw.db.run`UPDATE chats SET pairedAt = NULL WHERE channel = ${channel} AND id = ${chat.id}`;
  bindRoom(gw, channel, chat.id, []);
  audit(gw, 'room.left', { actor }, { chat: chat.id });
  endWorkOutsideBinding(gw, room, actor);
  notify(gw, room, intakeTexts[gw.language].roomFarewell);
}

/** An option's value is a room's id, after `edit:` if its workspaces are to change. */
export const leaveChoice: ChoiceKind<null> = {
  name: 'leave',
  operatorOnly: true,
  decide(gw, { channel }, { by, value }) {
    const texts = intakeTexts[gw.language];
    const room = roomAt(channel, value.replace(EDIT, ''));
    const title = titleOf(gw, room);
    if (value.startsWith(EDIT)) {
      offerRoom(gw, { room, title, picked: workspacesOf(gw, room).map(({ slug }) => slug) });
      return texts.pickInOwnChat(title);
    }
    leave(gw, room, actorOf(channel, by.id));
    return texts.roomDeclined(title);
  },
};

/** A room sees only itself. */
export const listGroups: Handler = (gw, message) => {
  const texts = intakeTexts[gw.language];
  const { channel, chat } = message;
  const { allowChats = [], allowFrom = [] } = gw.access.get(channel) ?? {};
  const confirmed = gw.db.all<{ id: string }>`SELECT id FROM chats
    WHERE channel = ${channel} AND pairedAt IS NOT NULL ORDER BY pairedAt DESC`.map(({ id }) => id);
  // `allowChats` may also list direct chats, which have their person's id.
  const ids = [...new Set([...confirmed, ...allowChats])].filter((id) =>
    chat.room ? id === chat.id : !allowFrom.includes(id),
  );
  const hasChoice = gw.config.workspaces.length > 1;
  const options: Option[] = [];
  for (const id of ids) {
    const title = titleOf(gw, roomAt(channel, id));
    if (!allowChats.includes(id)) options.push({ value: id, label: texts.leaveButton(title) });
    if (hasChoice) options.push({ value: EDIT + id, label: texts.workspacesButton(title) });
  }
  if (!options.length) return texts.noRooms;
  const text = hasChoice ? texts.whichRoomOrWorkspaces : texts.whichRoom;
  return offerInReply(gw, leaveChoice, message, { text, options, payload: null, quiet: true });
};
