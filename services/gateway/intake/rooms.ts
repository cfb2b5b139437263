// A room is served once the operator has confirmed it in their own chat, and picked its workspaces.

import { sha256 } from '../../../shared/ids.ts';
import { CARD_MARK } from '../../../shared/markdown/mark.ts';
import { paragraphs } from '../../../shared/markdown/write.ts';
import { actorOf } from '../../../shared/store/actor.ts';
import { intakeTexts } from '../../../shared/texts/intake.ts';
import { closeTrust, openTrusts } from '../approvals/trust.ts';
import { audit } from '../audit/audit.ts';
import { type Choice, type ChoiceKind, type Option, offer } from '../choices/choices.ts';
import type { Gateway } from '../gateway.ts';
import { addressOf, notify, orderInTurn, type Place } from '../outbox/outbox.ts';
import { capabilitiesOf } from '../peers/peers.ts';
import { dropRun, stopRun } from '../runs/end.ts';
import type { Run } from '../runs/runs.ts';
import { isAcceptedRoom, isAllowed, isServedRoom, operatorChat } from './access.ts';
import { bindRoom, mayUse } from './bindings.ts';
import { nameRoom, pairRoom } from './chats.ts';
import type { Incoming } from './message.ts';

/** Has the channel say which of the room's messages arrive, and whether threads work there. */
export const reportReadiness = (gw: Gateway, room: Place) =>
  orderInTurn(gw, room, { type: 'inspect', to: addressOf(room) });

/** Leaves room on a card for its other buttons. */
const PAGE_SIZE = 20;
const PICK = 'pick:';

interface RoomCard {
  room: Place;
  title: string;
  /** The name of the person whose message brought up the card. */
  asker?: string;
  picked?: string[];
  /** The index of the first workspace shown. */
  from?: number;
}

const digestOf = (room: Place) => sha256(`room ${room.chat.id}`);

/** With several workspaces, each is a button that ticks it, and the card is drawn again after each tap. */
export function offerRoom(
  gw: Gateway,
  payload: RoomCard,
  { replaces, hint }: { replaces?: Choice; hint?: string } = {},
) {
  const texts = intakeTexts[gw.language];
  const { room, title, asker, picked = [], from = 0 } = payload;
  const { workspaces } = gw.config;
  const place = operatorChat(gw, room.channel);
  const hasChoice = workspaces.length > 1;
  const ticks: Option[] = workspaces
    .slice(from, from + PAGE_SIZE)
    .map(({ slug }) => ({ value: PICK + slug, label: `${picked.includes(slug) ? '☑' : '☐'} ${slug}` }));
  if (workspaces.length > PAGE_SIZE) ticks.push({ value: 'more', label: texts.moreButton });
  offer(gw, roomChoice, {
    place,
    principal: place.chat.id,
    text: paragraphs(
      `${CARD_MARK} ${texts.serveRoom(title, room.chat.id, asker)}`,
      texts.roomWorkspaces(hasChoice ? picked : workspaces.map(({ slug }) => slug)),
      hint,
    ),
    options: [
      ...(hasChoice ? ticks : []),
      { value: 'serve', label: texts.serveButton, style: 'good' },
      { value: 'ignore', label: texts.ignoreButton, style: 'danger' },
    ],
    payload,
    digest: digestOf(room),
    replaces,
  });
}

/** Stops what the room has under way in workspaces that it may no longer use. */
export function endWorkOutsideBinding(gw: Gateway, room: Place, actor: string) {
  const { channel, chat } = room;
  for (const trust of openTrusts(gw)) {
    if (trust.channel === channel && trust.chat === chat.id && !mayUse(gw, room, trust.workspace))
      closeTrust(gw, trust, 'locked', actor);
  }
  // Last first, so that ending one starts none of the others.
  const open = gw.db.all<Run>`SELECT runs.* FROM runs JOIN sessions ON sessions.id = session
    WHERE endedAt IS NULL AND channel = ${channel} AND chat = ${chat.id} ORDER BY urgent, seq DESC`;
  for (const run of open.filter(({ workspace }) => !mayUse(gw, room, workspace))) {
    if (run.state === 'running') stopRun(gw, run, 'cancelled');
    else dropRun(gw, run);
  }
}

function serve(gw: Gateway, { room, title }: RoomCard, workspaces: string[], actor: string) {
  const texts = intakeTexts[gw.language];
  const wasServed = isServedRoom(gw, room);
  // Taking a listed room out of the config must be enough to end its service.
  if (!gw.access.get(room.channel)?.allowChats.includes(room.chat.id)) pairRoom(gw, room);
  nameRoom(gw, room, title);
  bindRoom(gw, room.channel, room.chat.id, workspaces);
  audit(gw, 'room.paired', { actor }, { chat: room.chat.id, workspaces });
  endWorkOutsideBinding(gw, room, actor);
  notify(gw, room, wasServed ? texts.roomRebound(workspaces) : texts.roomGreeting(workspaces));
  if (!wasServed) reportReadiness(gw, room);
  return texts.roomServed(title, workspaces);
}

export const roomChoice: ChoiceKind<RoomCard> = {
  name: 'room',
  operatorOnly: true,
  decide(gw, choice, { by, value }) {
    const texts = intakeTexts[gw.language];
    const { payload } = choice;
    const slugs = gw.config.workspaces.map(({ slug }) => slug);
    const picked = slugs.filter((slug) => Boolean(payload.picked?.includes(slug)) !== (value === PICK + slug));
    if (value === 'ignore')
      return isServedRoom(gw, payload.room) ? texts.roomUnchanged(payload.title) : texts.roomDeclined(payload.title);
    const workspaces = slugs.length === 1 ? slugs : picked;
    if (value === 'serve' && workspaces.length) return serve(gw, payload, workspaces, actorOf(choice.channel, by.id));
    const next = (payload.from ?? 0) + (value === 'more' ? PAGE_SIZE : 0);
    const hint = value === 'serve' ? texts.pickFirst : undefined;
    offerRoom(gw, { ...payload, picked, from: next < slugs.length ? next : 0 }, { replaces: choice, hint });
    return undefined;
  },
};

/** Only someone who is allowed can bring up the card, and only one is open for a room. */
export function askToServe(gw: Gateway, message: Incoming) {
  const { channel, chat, thread, sender, chatTitle: title = chat.id } = message;
  if (!chat.room || !isAllowed(gw, channel, sender.id) || !capabilitiesOf(gw, channel).rooms) return;
  const room = { channel, chat, thread };
  // A room that was never accepted must not learn what listens there.
  if (isAcceptedRoom(gw, room) && !message.edited) notify(gw, room, intakeTexts[gw.language].roomHasNoWorkspace);
  const isAsked = gw.db.get`SELECT 1 FROM choices WHERE channel = ${channel}
    AND chat = ${operatorChat(gw, channel).chat.id} AND closedAt IS NULL AND digest = ${digestOf(room)}`;
  if (!isAsked) offerRoom(gw, { room, title, asker: sender.name });
}
