// Offers a choice: stores it, starts its expiry timer, and delivers it to those who must decide it.

import { actorOf } from '../../../../shared/base/actor.ts';
import { newId, sha256 } from '../../../../shared/base/ids.ts';
import { CARD_MARK, withoutCardMark } from '../../../../shared/markdown/mark.ts';
import { md, shorten } from '../../../../shared/markdown/write.ts';
import { cardHash } from '../../../../shared/schema/chain.ts';
import { audit } from '../../kernel/audit/audit.ts';
import type { Gateway } from '../../kernel/context.ts';
import { machineOf } from '../../kernel/machines/routing.ts';
import { type Place, placeOfRow } from '../../kernel/outbox/place.ts';
import { seal } from '../../kernel/store/sealed.ts';
import { DAY, MINUTE } from '../../kernel/time.ts';
import { setTimer } from '../../kernel/timers/timers.ts';
import type { Incoming } from '../conversations/incoming.ts';
import { findSession } from '../conversations/store.ts';
import { chatsOfThoseWhoMay, oneChatPerPerson, operatorChatsNear } from '../people/access.ts';
import { deliver, deliverToAwaited } from './deliver.ts';
import { type Choice, type ChoiceKind, type Option, placeOfChoice } from './kind.ts';
import { type ChoiceRow, deliveriesOf, insertChoice, saveExpiry } from './store.ts';
import { isGuests, needsMoreThanOwner, ownerOf, recipientOf, storedNameOf, tallyOf } from './voters.ts';

export const MAX_OPTIONS = 25;
const MAX_LABEL_CHARS = 60;
/** The fraction of a card's lifetime after which its one reminder is sent. */
const REMINDER_LIFETIME_FRACTION = 0.8;

/** A reference to a choice whose card is already in the chat, so that a new choice can replace it. */
export type Card = Pick<ChoiceRow, 'id' | 'card'>;

export interface Offer<Payload> {
  place: Place;
  /** The id of the choice's owner: the person to whom it is offered, or whose request it is. */
  principal: string;
  /** Further direct chats that get the same card. Their owners must be allowed to decide it. */
  alsoTo?: Place[];
  text: string;
  /** The id of a blob that holds the full text, if `text` is only its beginning. */
  whole?: string;
  /**
   * Extra text that is shown after `text` but not stored with the choice. The caller must include it in `digest`. Such a
   * card must be `quiet`, which keeps it from being copied without that text.
   */
  unstored?: string;
  /** The text that stays on the card after the choice is closed. */
  summary?: string;
  options: Option[];
  payload: Payload;
  /** How long the card stays open, in milliseconds. The default is a day. */
  openFor?: number;
  run?: string;
  /** The id of the peer's request that waits for this decision. */
  request?: string;
  /** A hash of what is being decided. Each button's signature covers it. The default is a hash of `text`. */
  digest?: string;
  replaces?: Card;
  /** Sends the card without a notification sound, as suits a reply to a command. */
  quiet?: boolean;
}

/** The lifetime of a card that grants permission, in milliseconds. */
export const cardLifetimeMs = (gw: Gateway) => gw.config.limits.cardMinutes * MINUTE;

/** When to remind people of a card that is offered now, and that an agent waits for. */
export const nextReminderTime = (gw: Gateway) => Date.now() + cardLifetimeMs(gw) * REMINDER_LIFETIME_FRACTION;

export function keepOpenUntil(gw: Gateway, id: string, time: number) {
  saveExpiry(gw, id, Math.ceil(time));
  setTimer(gw, 'choice', id, time);
}

/**
 * Removes CARD_MARK, the symbol that starts a card, from everywhere but the start of the text. Otherwise text inside a
 * card could pass for another card.
 */
function keepCardMarkOnlyAtStart(text: string) {
  const leadingCardMark = text.startsWith(CARD_MARK) ? CARD_MARK : '';
  return leadingCardMark + withoutCardMark(text.slice(leadingCardMark.length));
}

/** A card that lets something happen on a joined machine names it in its first line, which no chat app cuts off. */
function withMachineName(gw: Gateway, { text, place, request }: Pick<Offer<unknown>, 'text' | 'place' | 'request'>) {
  const session = request || text.startsWith(CARD_MARK) ? findSession(gw, place.session) : undefined;
  const machine = session && machineOf(gw, session.workspace);
  return machine ? text.replace(/$/m, md` · 💻 ${machine}`) : text;
}

function storeChoice<Payload>(gw: Gateway, kind: ChoiceKind<Payload>, cardOffer: Offer<Payload>): Choice {
  const { place, principal, run, payload, openFor: openForMs = DAY } = cardOffer;
  const id = newId();
  const now = Date.now();
  const shown = keepCardMarkOnlyAtStart(gw.scrub(withMachineName(gw, cardOffer)));
  const options = cardOffer.options
    .slice(0, MAX_OPTIONS)
    .map((option) => ({ ...option, label: shorten(withoutCardMark(gw.scrub(option.label)), MAX_LABEL_CHARS) }));
  const row: ChoiceRow = {
    id,
    kind: kind.name,
    channel: place.channel,
    chat: place.chat.id,
    room: Number(place.chat.room),
    thread: place.thread ?? null,
    session: place.session ?? null,
    principal,
    run: run ?? null,
    request: cardOffer.request ?? null,
    digest: cardOffer.digest ?? sha256(shown),
    shown,
    whole: cardOffer.whole ?? null,
    summary: gw.scrub(cardOffer.summary ?? ''),
    options: JSON.stringify(options),
    payload: seal(gw, kind.payload, payload),
    takesText: Number(kind.takesText ?? false),
    card: cardOffer.replaces?.card ?? id,
    createdAt: now,
    expiresAt: Math.ceil(now + openForMs),
    closedAt: null,
    outcome: null,
    decidedBy: null,
  };
  insertChoice(gw, row);
  setTimer(gw, 'choice', id, row.expiresAt);
  const to = {
    to: actorOf(place.channel, principal),
    recipient: storedNameOf(ownerOf(gw, row)) ?? undefined,
    chat: place.chat.id,
  };
  audit(gw, 'choice.offered', row, { choice: id, kind: kind.name, ...to, shown: cardHash(shown, row.options) });
  return { ...row, place: placeOfChoice(row), payload };
}

/** Stores a choice, starts its expiry timer and sends its cards. Returns the choice's id. */
export function offer<Payload>(gw: Gateway, kind: ChoiceKind<Payload>, cardOffer: Offer<Payload>) {
  const { place, principal, alsoTo = [], unstored, quiet, replaces } = cardOffer;
  const choice = storeChoice(gw, kind, cardOffer);
  const owner = ownerOf(gw, choice);
  const tally = tallyOf(gw, choice);
  const onlyWatches = isGuests(gw, choice, tally);

  const ownersCards = (replaces ? deliveriesOf(gw, replaces.id) : []).filter(
    (delivery) => !delivery.ending && recipientOf(gw, delivery) === owner,
  );
  const cardHere = ownersCards.find(({ channel, chat }) => channel === place.channel && chat === place.chat.id);
  deliver(
    gw,
    choice,
    {
      place,
      recipient: principal,
      why: 'own',
      options: onlyWatches ? [] : undefined,
      unstored,
      replaces: cardHere,
      quiet: quiet || onlyWatches,
    },
    tally,
  );
  for (const copy of ownersCards.filter((delivery) => delivery !== cardHere))
    deliver(gw, choice, {
      place: placeOfRow(copy),
      recipient: copy.recipient,
      why: copy.why === 'own' ? 'requested' : copy.why,
      replaces: copy,
      quiet,
    });
  for (const chat of alsoTo) deliver(gw, choice, { place: chat, recipient: chat.chat.id, why: 'decider', quiet });
  if (needsMoreThanOwner(gw, choice, tally)) deliverToAwaited(gw, choice, tally);
  return choice.id;
}

type CardWithoutAddress<Payload> = Omit<Offer<Payload>, 'place' | 'principal'>;

/** Offers a choice to the sender of a message, in the chat and thread that the message came from. */
export function offerInReply<Payload>(
  gw: Gateway,
  kind: ChoiceKind<Payload>,
  message: Incoming,
  card: CardWithoutAddress<Payload>,
): undefined {
  offer(gw, kind, { ...card, place: message, principal: message.sender.id });
}

/**
 * Offers one choice to the operators who may decide it, each in one direct chat. With `channel`, only to those on that
 * channel, if there are any. Returns the choice's id, or undefined if no such operator is on a chat app.
 */
export function offerToOperators<Payload>(
  gw: Gateway,
  kind: ChoiceKind<Payload>,
  card: CardWithoutAddress<Payload>,
  channel?: string,
) {
  const action = kind.needs === 'administer' ? 'administer' : 'operate';
  const workspace = kind.workspaceOf?.(card.payload);
  const [place, ...alsoTo] = channel
    ? operatorChatsNear(gw, action, workspace, channel)
    : oneChatPerPerson(gw, chatsOfThoseWhoMay(gw, action, workspace));
  return place && offer(gw, kind, { ...card, place, principal: place.chat.id, alsoTo });
}
