// Offers a choice as a card. Each card is signed for one person in one chat, and can be closed only once.

import { newId, sha256 } from '../../../../shared/base/ids.ts';
import { CARD_MARK, withoutCardMark } from '../../../../shared/markdown/mark.ts';
import { paragraphs, shorten } from '../../../../shared/markdown/write.ts';
import { actorOf } from '../../../../shared/schema/actor.ts';
import { cardHash } from '../../../../shared/schema/chain.ts';
import type { Button } from '../../../../shared/wire/channel.ts';
import { audit } from '../../kernel/audit/audit.ts';
import type { Gateway } from '../../kernel/context.ts';
import type { Place } from '../../kernel/outbox/place.ts';
import { addressOf } from '../../kernel/outbox/place.ts';
import { capabilitiesOf } from '../../kernel/peers/store.ts';
import { seal } from '../../kernel/store/sealed.ts';
import { DAY, MINUTE } from '../../kernel/time.ts';
import { setTimer } from '../../kernel/timers/timers.ts';
import type { Incoming } from '../conversations/incoming.ts';
import { orderInSequence, send } from '../conversations/messages.ts';
import type { ChoiceKind, Option } from './kind.ts';
import type { SignedFields } from './signing.ts';
import { hashCode, newCode, signOption } from './signing.ts';
import type { ChoiceRow } from './store.ts';
import { insertChoice, openChoicesIn } from './store.ts';
import { choiceTexts } from './texts.ts';

export const MAX_OPTIONS = 25;
const MAX_LABEL_CHARS = 60;
/** A card longer than this may be cut off in the chat, so the instructions for answering it go above its text. */
export const SHORT_CARD_CHARS = 1500;

/** A reference to a card that is already in the chat, so that a new choice can replace it. */
export type Card = Pick<ChoiceRow, 'card'>;

export interface Offer<Payload> {
  place: Place;
  /** The id of the person to whom the card is offered. */
  principal: string;
  text: string;
  /** The path of a file that holds the full text, if `text` is only its beginning. */
  whole?: string;
  /** Extra text that is shown after `text` but not stored with the choice. The caller must include it in `digest`. */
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

function newUnusedCode(gw: Gateway, place: Place): string {
  const code = newCode();
  const isTaken = openChoicesIn(gw, place).some((choice) => choice.code === hashCode(gw, code));
  return isTaken ? newUnusedCode(gw, place) : code;
}

/**
 * Removes CARD_MARK, the symbol that starts a card, from everywhere but the start of the text. Otherwise text inside a
 * card could pass for another card.
 */
function keepCardMarkOnlyAtStart(text: string) {
  const leadingCardMark = text.startsWith(CARD_MARK) ? CARD_MARK : '';
  return leadingCardMark + withoutCardMark(text.slice(leadingCardMark.length));
}

export function rewriteCard(gw: Gateway, place: Place, cardId: string, text: string, buttons?: Button[]) {
  orderInSequence(
    gw,
    place,
    { type: 'edit', to: addressOf(place), message: cardId, text: gw.scrub(text), buttons },
    { card: cardId },
  );
}

/** Stores a choice, starts its expiry timer and sends its card. Returns the choice's id. */
export function offer<Payload>(gw: Gateway, kind: ChoiceKind<Payload>, cardOffer: Offer<Payload>) {
  const { place, principal, run, openFor: openForMs = DAY } = cardOffer;
  const capabilities = capabilitiesOf(gw, place.channel);
  const id = newId();
  const now = Date.now();
  const cardText = keepCardMarkOnlyAtStart(gw.scrub(cardOffer.text));
  const options = cardOffer.options
    .slice(0, MAX_OPTIONS)
    .map((option) => ({ ...option, label: shorten(withoutCardMark(gw.scrub(option.label)), MAX_LABEL_CHARS) }));
  const signedFields: SignedFields = {
    id,
    kind: kind.name,
    channel: place.channel,
    chat: place.chat.id,
    session: place.session ?? null,
    principal,
    digest: cardOffer.digest ?? sha256(cardText),
  };
  const code = capabilities.buttons ? undefined : newUnusedCode(gw, place);
  const cardId = capabilities.edit && cardOffer.replaces ? cardOffer.replaces.card : id;

  insertChoice(gw, {
    ...signedFields,
    room: place.chat.room,
    thread: place.thread,
    run,
    request: cardOffer.request,
    shown: cardText,
    summary: gw.scrub(cardOffer.summary ?? ''),
    options: JSON.stringify(options),
    payload: seal(gw, kind.payload, cardOffer.payload),
    takesText: kind.takesText ?? false,
    code: code && hashCode(gw, code),
    card: cardId,
    createdAt: now,
    expiresAt: Math.ceil(now + openForMs),
  });
  setTimer(gw, 'choice', id, now + openForMs);
  const auditDetail = { choice: id, kind: kind.name, to: actorOf(place.channel, principal), chat: place.chat.id };
  audit(
    gw,
    'choice.offered',
    { session: place.session, run },
    { ...auditDetail, shown: cardHash(cardText, JSON.stringify(options)) },
  );

  const howToAnswer = code && choiceTexts[gw.language].howToAnswer(code, options);
  const body = paragraphs(cardText, cardOffer.unstored && withoutCardMark(cardOffer.unstored));
  const text = body.length > SHORT_CARD_CHARS ? paragraphs(howToAnswer, body) : paragraphs(body, howToAnswer);
  const toButton = ({ label, style }: Option, index: number) => ({
    label,
    style,
    data: signOption(gw, signedFields, index),
  });
  const buttons = code ? undefined : options.map(toButton);
  if (cardId === id)
    send(
      gw,
      place,
      { kind: cardOffer.quiet ? 'notice' : 'card', text, whole: cardOffer.whole, buttons },
      { card: cardId, run },
    );
  else rewriteCard(gw, place, cardId, text, buttons);
  return id;
}

/** Offers a choice to the sender of a message, in the chat and thread that the message came from. */
export function offerInReply<Payload>(
  gw: Gateway,
  kind: ChoiceKind<Payload>,
  message: Incoming,
  card: Omit<Offer<Payload>, 'place' | 'principal'>,
): undefined {
  offer(gw, kind, { ...card, place: message, principal: message.sender.id });
}
