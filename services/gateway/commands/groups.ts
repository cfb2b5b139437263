// Lists the rooms that the operator confirmed, and takes a confirmation back.
import { actorOf } from '../../../shared/store/actor.ts';
import { intakeTexts } from '../../../shared/texts/intake.ts';
import { closeTrust, openTrusts } from '../approvals/trust.ts';
import { audit } from '../audit/audit.ts';
import { type ChoiceKind, offerInReply } from '../choices/choices.ts';
import { notify } from '../outbox/outbox.ts';
import { dropRun, stopRun } from '../runs/end.ts';
import type { Run } from '../runs/runs.ts';
import type { Handler } from './command.ts';

export const leaveChoice: ChoiceKind<null> = {
  name: 'leave',
  operatorOnly: true,
  decide(gw, { channel }, { by, value: chat }) {
    const texts = intakeTexts[gw.language];
    const actor = actorOf(channel, by.id);
    const room = gw.db.get<{ title: string | null }>`UPDATE chats SET pairedAt = NULL
      WHERE channel = ${channel} AND id = ${chat} RETURNING title`;
    audit(gw, 'room.left', { actor }, { chat });
    for (const trust of openTrusts(gw))
      if (trust.channel === channel && trust.chat === chat) closeTrust(gw, trust, 'locked', actor);
    // Last first, so that ending one starts none of the others.
    const open = gw.db.all<Run>`SELECT runs.* FROM runs JOIN sessions ON sessions.id = session
      WHERE endedAt IS NULL AND channel = ${channel} AND chat = ${chat} ORDER BY urgent, seq DESC`;
    for (const run of open) {
      if (run.state === 'running') stopRun(gw, run, 'cancelled');
      else dropRun(gw, run);
    }
    notify(gw, { channel, chat: { id: chat, room: true } }, texts.roomFarewell);
    return texts.roomDeclined(room?.title ?? chat);
  },
};

/** A room sees only itself. */
export const listGroups: Handler = (gw, message) => {
  const texts = intakeTexts[gw.language];
  const { channel, chat } = message;
  const options = gw.db.all<{ id: string; title: string | null }>`SELECT id, title FROM chats
    WHERE channel = ${channel} AND pairedAt IS NOT NULL AND (NOT ${chat.room} OR id = ${chat.id}) ORDER BY pairedAt DESC`
    .filter(({ id }) => !gw.access.get(channel)?.allowChats.includes(id))
    .map(({ id, title }) => ({ value: id, label: title ?? id }));
  if (!options.length) return texts.noRooms;
  return offerInReply(gw, leaveChoice, message, { text: texts.whichRoom, options, payload: null, quiet: true });
};
