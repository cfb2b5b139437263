// Shows a choice to one person in one chat. Each delivery has its own buttons or code, signed for that person and chat.

import { actorOf } from '../../../../shared/base/actor.ts';
import { newId } from '../../../../shared/base/ids.ts';
import type { Person } from '../../../../shared/config/people.ts';
import type { OrderOf } from '../../../../shared/wire/messages.ts';
import { audit } from '../../kernel/audit/audit.ts';
import type { Gateway } from '../../kernel/context.ts';
import { addressOf, type Place, placeOfRow } from '../../kernel/outbox/place.ts';
import { capabilitiesOf } from '../../kernel/peers/store.ts';
import { orderInSequence, send } from '../conversations/messages.ts';
import { findPerson } from '../people/access.ts';
import { drawDelivery, type Extras, optionsAt, SHORT_CARD_CHARS } from './draw.ts';
import { type Choice, type ChoiceFields, declines, kindOf, type Option, optionsOf } from './kind.ts';
import { hashCode, newCode } from './signing.ts';
import { type Delivery, deliveriesOf, endDelivery, insertDelivery, openDeliveriesIn } from './store.ts';
import { chatsForVoting, hasVotedAt, isVoter, recipientOf, storedNameOf, type Tally, tallyOf } from './voters.ts';

declare module '../../kernel/context.ts' {
  interface Module {
    /** A card that rings has been ordered. It may be any delivery of the choice. */
    onCardSent?(gw: Gateway, choice: Choice, delivery: Delivery): void;
  }
}

/** Only the choice's own delivery follows its session into a thread. */
export const placeOfDelivery = ({ session }: ChoiceFields, delivery: Delivery): Place => ({
  ...placeOfRow(delivery),
  session: (delivery.why === 'own' && session) || undefined,
});

type CardContent = Pick<OrderOf<'edit'>, 'text' | 'buttons' | 'verbatim'>;

export function rewriteCard(gw: Gateway, place: Place, cardId: string, content: CardContent) {
  orderInSequence(
    gw,
    place,
    { type: 'edit', to: addressOf(place), message: cardId, ...content, text: gw.scrub(content.text) },
    { card: cardId },
  );
}

function newUnusedCode(gw: Gateway, place: Place): string {
  const code = newCode();
  const isTaken = openDeliveriesIn(gw, place).some((delivery) => delivery.code === hashCode(gw, code));
  return isTaken ? newUnusedCode(gw, place) : code;
}

interface NewDelivery extends Omit<Extras, 'code'> {
  place: Place;
  recipient: string;
  why: Delivery['why'];
  /** The options to show, if not all. */
  options?: Option[];
  /** An earlier delivery in the same chat, whose message this one takes over if the channel can edit it. */
  replaces?: Delivery;
  quiet?: boolean;
}

export function deliver(gw: Gateway, choice: Choice, newDelivery: NewDelivery, tally = tallyOf(gw, choice)) {
  const { place, recipient, why, heading, unstored, replaces, quiet } = newDelivery;
  const capabilities = capabilitiesOf(gw, place.channel);
  const options = newDelivery.options ?? optionsOf(choice);
  const id = why === 'own' ? choice.id : newId();
  const code = capabilities.buttons || !options.length ? undefined : newUnusedCode(gw, place);
  const delivery: Delivery = {
    id,
    choice: choice.id,
    channel: place.channel,
    chat: place.chat.id,
    room: Number(place.chat.room),
    thread: place.thread ?? null,
    recipient,
    person: storedNameOf(findPerson(gw, place.channel, recipient)),
    why,
    isQuiet: Number(quiet ?? false),
    offered: newDelivery.options ? JSON.stringify(options.map(({ value }) => value)) : null,
    code: code ? hashCode(gw, code) : null,
    card: capabilities.edit && replaces ? replaces.card : id,
    message: null,
    createdAt: Date.now(),
    ending: null,
  };
  if (replaces) endDelivery(gw, replaces.id, 'replaced');
  insertDelivery(gw, delivery);
  if (why !== 'own') {
    const to = { to: actorOf(place.channel, recipient), recipient: delivery.person ?? undefined, chat: place.chat.id };
    audit(gw, 'choice.delivered', { session: choice.session, run: choice.run }, { choice: choice.id, ...to, why });
  }

  const content = drawDelivery(gw, choice, delivery, tally, { heading, unstored, code });
  const destination = placeOfDelivery(choice, delivery);
  if (delivery.card !== id) return rewriteCard(gw, destination, delivery.card, content);
  const message = { ...content, kind: quiet ? 'notice' : 'card', whole: choice.whole ?? undefined } as const;
  send(gw, destination, message, { card: id, run: choice.run ?? undefined });
  if (!quiet) for (const module of gw.modules) module.onCardSent?.(gw, choice, delivery);
}

/** The options that a person is shown: all for a decider, and for a second approver only to agree or to decline. */
export function optionsFor(choice: Choice, { quorum, value, votes }: Tally, person: Person | undefined) {
  if (!isVoter(quorum, person)) return [];
  const isFirstToDecide = !votes.length && quorum.deciders.some((decider) => decider === person);
  return isFirstToDecide ? undefined : optionsOf(choice).filter((option) => option.value === value || declines(option));
}

/** Sends the card to each awaited person who lacks it, on as many channels as their vote needs. */
export function deliverToAwaited(gw: Gateway, choice: Choice, tally: Tally) {
  const { quorum, value, awaited } = tally;
  for (const person of new Set(awaited.flat())) {
    const earlier = deliveriesOf(gw, choice.id).filter((delivery) => recipientOf(gw, delivery) === person);
    const offersValue = (delivery: Delivery) =>
      (delivery.ending ?? 'failed') === 'failed' &&
      optionsAt(choice, delivery).some((option) => option.value === value);
    const channels = new Set(earlier.filter(offersValue).map(({ channel }) => channel));
    const chats = chatsForVoting(gw, person, kindOf(gw, choice)?.needs);
    function ask(place: Place | undefined, why: Delivery['why']) {
      if (!place || channels.has(place.channel)) return;
      channels.add(place.channel);
      deliver(gw, choice, { place, recipient: place.chat.id, why, options: optionsFor(choice, tally, person) }, tally);
    }
    const chatOn = (channel: string) => chats.find((chat) => chat.channel === channel);

    if (!channels.size)
      ask(chatOn(choice.channel) ?? chats[0], quorum.deciders.includes(person) ? 'decider' : 'second');
    if (!quorum.isHighStakes || !person.confirmOn) continue;
    ask(chatOn(person.confirmOn), 'confirm');
    if (channels.size < 2)
      ask(
        chats.find(({ channel }) => !channels.has(channel)),
        'confirm',
      );
  }
}

/**
 * Brings each card that can be edited up to date with the vote. Until its own person votes, a long card stays as it is,
 * and so does one with a code: only the code's hash is stored, so a new text would lack it.
 */
export function redrawDeliveries(gw: Gateway, choice: Choice, tally: Tally) {
  for (const delivery of deliveriesOf(gw, choice.id)) {
    const cannotBeRedrawn = choice.shown.length > SHORT_CARD_CHARS || delivery.code !== null;
    const staysAsItIs = cannotBeRedrawn && !hasVotedAt(gw, tally, delivery);
    if (delivery.ending || staysAsItIs || !capabilitiesOf(gw, delivery.channel).edit) continue;
    rewriteCard(gw, placeOfDelivery(choice, delivery), delivery.card, drawDelivery(gw, choice, delivery, tally));
  }
}
