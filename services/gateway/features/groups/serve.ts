// The card that asks the operator whether Caraka should answer in a room, and which workspaces the room may use.

import * as z from 'zod/v4';
import { sha256 } from '../../../../shared/base/ids.ts';
import { CARD_MARK } from '../../../../shared/markdown/mark.ts';
import { paragraphs } from '../../../../shared/markdown/write.ts';
import type { ChoiceKind, Option } from '../../core/choices/kind.ts';
import type { Card, Offer } from '../../core/choices/offer.ts';
import { offer, offerToOperators } from '../../core/choices/offer.ts';
import { openChoices } from '../../core/choices/store.ts';
import { isAcceptedRoom, isServedRoom, postRoomSetupCheck } from '../../core/conversations/chats.ts';
import type { Incoming } from '../../core/conversations/incoming.ts';
import { notify } from '../../core/conversations/messages.ts';
import { chatAt, updateChat } from '../../core/conversations/store.ts';
import { isListedInConfig, personOf } from '../../core/people/access.ts';
import { bindRoom, slugsOf } from '../../core/workspaces/workspaces.ts';
import { audit } from '../../kernel/audit/audit.ts';
import type { Gateway } from '../../kernel/context.ts';
import { Place } from '../../kernel/outbox/place.ts';
import { capabilitiesOf } from '../../kernel/peers/store.ts';
import { sealedAs } from '../../kernel/store/sealed.ts';
import { groupTexts } from './texts.ts';

/**
 * The most workspaces on one page of the card. A card can hold only so many buttons, and this leaves room for the
 * others.
 */
const WORKSPACES_PER_PAGE = 20;
const PICK_PREFIX = 'pick:';

const RoomCard = z.object({
  room: Place,
  title: z.string(),
  /** The name of the person whose message in the room caused this card to be sent. */
  asker: z.string().optional(),
  picked: z.array(z.string()).optional(),
  /** The index of the first workspace on the card's current page. */
  from: z.number().optional(),
});
type RoomCard = z.infer<typeof RoomCard>;

const roomCardDigest = (room: Place) => sha256(`room ${room.chat.id}`);

/**
 * Asks whether to serve a room: in the direct chat `place`, or else in every operator's. With several workspaces, each is
 * a checkbox, and a tap redraws the card for that operator.
 */
export function offerRoom(
  gw: Gateway,
  payload: RoomCard,
  { place, replaces, hint: pickWorkspaceHint }: { place?: Place; replaces?: Card; hint?: string } = {},
): undefined {
  const texts = groupTexts[gw.language];
  const { room, title, asker: askerName, picked: pickedSlugs = [], from: pageStart = 0 } = payload;
  const slugs = slugsOf(gw.config.workspaces);

  const hasSeveralWorkspaces = slugs.length > 1;
  const checkboxes: Option[] = slugs
    .slice(pageStart, pageStart + WORKSPACES_PER_PAGE)
    .map((slug) => ({ value: PICK_PREFIX + slug, label: `${pickedSlugs.includes(slug) ? '☑' : '☐'} ${slug}` }));
  if (slugs.length > WORKSPACES_PER_PAGE) checkboxes.push({ value: 'more', label: texts.moreButton });
  const card: Omit<Offer<RoomCard>, 'place' | 'principal'> = {
    text: paragraphs(
      `${CARD_MARK} ${texts.serveRoom(title, room.chat.id, askerName)}`,
      texts.roomWorkspaces(hasSeveralWorkspaces ? pickedSlugs : slugs),
      pickWorkspaceHint,
    ),
    options: [
      ...(hasSeveralWorkspaces ? checkboxes : []),
      { value: 'serve', label: texts.serveButton, style: 'good' },
      { value: 'ignore', label: texts.ignoreButton, style: 'danger' },
    ],
    payload,
    digest: roomCardDigest(room),
    replaces,
  };
  if (place) offer(gw, roomChoice, { ...card, place, principal: place.chat.id });
  else offerToOperators(gw, roomChoice, card, room.channel);
}

function serveRoom(gw: Gateway, { room, title }: RoomCard, workspaces: string[], actor: string) {
  const texts = groupTexts[gw.language];
  const wasServed = isServedRoom(gw, room);
  // Do not set `pairedAt` for a room that the config lists. Removing the room from the config is then enough to stop
  // serving it.
  updateChat(gw, room, isListedInConfig(gw, room) ? { title } : { title, pairedAt: Date.now() });
  audit(gw, 'room.paired', { actor }, { chat: room.chat.id, workspaces });
  bindRoom(gw, room, workspaces, actor);
  notify(gw, room, wasServed ? texts.roomRebound(workspaces) : texts.roomGreeting(workspaces));
  if (!wasServed) postRoomSetupCheck(gw, room);
  return texts.roomServed(title, workspaces);
}

export const roomChoice: ChoiceKind<RoomCard> = {
  name: 'room',
  payload: sealedAs(RoomCard),
  needs: 'administer',
  decide(gw, choice, { actor, place, value }) {
    const texts = groupTexts[gw.language];
    const { payload } = choice;
    const { room, title, picked: previouslyPickedSlugs = [], from: pageStart = 0 } = payload;
    if (value === 'ignore') return isServedRoom(gw, room) ? texts.roomUnchanged(title) : texts.roomDeclined(title);
    const slugs = slugsOf(gw.config.workspaces);
    const pickedSlugs = slugs.filter((slug) =>
      value === PICK_PREFIX + slug ? !previouslyPickedSlugs.includes(slug) : previouslyPickedSlugs.includes(slug),
    );
    const workspaces = slugs.length === 1 ? slugs : pickedSlugs;
    if (value === 'serve' && workspaces.length) return serveRoom(gw, payload, workspaces, actor);
    const nextPageStart = value === 'more' ? pageStart + WORKSPACES_PER_PAGE : pageStart;
    const pickWorkspaceHint = value === 'serve' ? texts.pickFirst : undefined;
    return offerRoom(
      gw,
      { ...payload, picked: pickedSlugs, from: nextPageStart < slugs.length ? nextPageStart : 0 },
      { place, replaces: choice, hint: pickWorkspaceHint },
    );
  },
};

export const titleOfRoom = (gw: Gateway, room: Place) => chatAt(gw, room).title ?? room.chat.id;

/** Asks the operator whether to serve a room, unless a card for that room is already open. */
export function offerRoomOnce(gw: Gateway, card: RoomCard) {
  const openCards = openChoices(gw, { kind: roomChoice.name });
  if (!openCards.some(({ digest }) => digest === roomCardDigest(card.room))) offerRoom(gw, card);
}

/** Asks the operator whether to serve the room that an allowed sender wrote in. Strangers cannot cause this card. */
export function askToServeRoom(gw: Gateway, message: Incoming) {
  const { channel, chat, thread, sender, chatTitle: title = chat.id } = message;
  if (!chat.room || !personOf(gw, message) || !capabilitiesOf(gw, channel).rooms) return;
  const room = { channel, chat, thread };
  // Only an accepted room gets a reply, so that other rooms do not learn that Caraka is there.
  if (isAcceptedRoom(gw, room) && !message.edited) notify(gw, room, groupTexts[gw.language].roomHasNoWorkspace);
  offerRoomOnce(gw, { room, title, asker: sender.name });
}
