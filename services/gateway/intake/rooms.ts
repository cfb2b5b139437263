// A room is served once the operator has confirmed it in their own chat.

import { sha256 } from '../../../shared/ids.ts';
import { CARD_MARK } from '../../../shared/markdown/mark.ts';
import { actorOf } from '../../../shared/store/actor.ts';
import { intakeTexts } from '../../../shared/texts/intake.ts';
import { audit } from '../audit/audit.ts';
import { type ChoiceKind, offer } from '../choices/choices.ts';
import type { Gateway } from '../gateway.ts';
import { addressOf, notify, orderInTurn, type Place } from '../outbox/outbox.ts';
import { capabilitiesOf } from '../peers/peers.ts';
import { isAllowed, operatorChat } from './access.ts';
import { pairRoom } from './chats.ts';
import type { Incoming } from './message.ts';

/** Has the channel say which of the room's messages arrive, and whether threads work there. */
export const reportReadiness = (gw: Gateway, room: Place) =>
  orderInTurn(gw, room, { type: 'inspect', to: addressOf(room) });

export const roomChoice: ChoiceKind<{ room: Place; title: string }> = {
  name: 'room',
  operatorOnly: true,
  decide(gw, { payload: { room, title } }, { by, value }) {
    const texts = intakeTexts[gw.language];
    if (value !== 'serve') return texts.roomDeclined(title);
    pairRoom(gw, room, title);
    audit(gw, 'room.paired', { actor: actorOf(room.channel, by.id) }, { chat: room.chat.id });
    notify(gw, room, texts.roomGreeting);
    reportReadiness(gw, room);
    return texts.roomServed(title);
  },
};

/** Only someone who is allowed can bring up the card, and only one is open for a room. */
export function askToServe(gw: Gateway, { channel, chat, thread, sender, chatTitle: title = chat.id }: Incoming) {
  if (!chat.room || !isAllowed(gw, channel, sender.id) || !capabilitiesOf(gw, channel).rooms) return;
  const texts = intakeTexts[gw.language];
  const place = operatorChat(gw, channel);
  const digest = sha256(`room ${chat.id}`);
  if (
    gw.db
      .get`SELECT 1 FROM choices WHERE channel = ${channel} AND chat = ${place.chat.id} AND closedAt IS NULL AND digest = ${digest}`
  )
    return;
  offer(gw, roomChoice, {
    place,
    principal: place.chat.id,
    text: `${CARD_MARK} ${texts.serveRoom(title, chat.id, sender.name)}`,
    options: [
      { value: 'serve', label: texts.serveButton, style: 'good' },
      { value: 'ignore', label: texts.ignoreButton, style: 'danger' },
    ],
    payload: { room: { channel, chat, thread }, title },
    digest,
  });
}
