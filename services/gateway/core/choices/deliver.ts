// Shows a choice to one person in one chat. Each delivery has its own buttons or code, signed for that person and chat.

import { actorOf } from '../../../../shared/base/actor.ts';
import { newId } from '../../../../shared/base/ids.ts';
import type { Person } from '../../../../shared/config/people.ts';
import { withoutCardMark } from '../../../../shared/markdown/mark.ts';
import { lines, paragraphs } from '../../../../shared/markdown/write.ts';
import type { Button } from '../../../../shared/wire/channel.ts';
import { audit } from '../../kernel/audit/audit.ts';
import { titleOfChannel } from '../../kernel/config/channels.ts';
import type { Gateway } from '../../kernel/context.ts';
import { addressOf, type Place, placeOfRow } from '../../kernel/outbox/place.ts';
import { capabilitiesOf } from '../../kernel/peers/store.ts';
import { orderInSequence, send } from '../conversations/messages.ts';
import { labelOf } from '../conversations/sessions.ts';
import { findSession } from '../conversations/store.ts';
import { findPerson } from '../people/access.ts';
import { type Choice, type ChoiceFields, declines, kindOf, type Option, optionsOf } from './kind.ts';
import { hashCode, newCode, type SignedFields, signOption } from './signing.ts';
import { type Delivery, deliveriesOf, endDelivery, insertDelivery, openDeliveriesIn } from './store.ts';
import { choiceTexts } from './texts.ts';
import { chatsForVoting, isVoter, ownerOf, storedNameOf, type Tally } from './voters.ts';

declare module '../../kernel/context.ts' {
  interface Module {
    /** A card that rings has been ordered. It may be any delivery of the choice. */
    onCardSent?(gw: Gateway, choice: Choice, delivery: Delivery): void;
  }
}

/** A card longer than this may be cut off in the chat, so the instructions for answering it go above its text. */
export const SHORT_CARD_CHARS = 1500;

/** Only the choice's own delivery follows its session into a thread. */
export const placeOfDelivery = ({ session }: ChoiceFields, delivery: Delivery): Place => ({
  ...placeOfRow(delivery),
  session: (delivery.why === 'own' && session) || undefined,
});

export const recipientOf = (gw: Gateway, { channel, recipient }: Delivery) => findPerson(gw, channel, recipient);

/** The options that a delivery shows. It has none if its person may only watch. */
export function optionsAt(choice: ChoiceFields, { offered }: Pick<Delivery, 'offered'>) {
  const values: string[] | undefined = offered ? JSON.parse(offered) : undefined;
  return optionsOf(choice).filter(({ value }) => values?.includes(value) ?? true);
}

export const signedFieldsOf = ({ kind, session, digest }: ChoiceFields, delivery: Delivery): SignedFields => ({
  id: delivery.id,
  kind,
  channel: delivery.channel,
  chat: delivery.chat,
  session,
  principal: delivery.recipient,
  digest,
});

export function buttonsFor(gw: Gateway, choice: ChoiceFields, delivery: Delivery, options: Option[]) {
  const values = optionsOf(choice).map(({ value }) => value);
  const toButton = ({ label, style, value }: Option) => ({
    label,
    style,
    data: signOption(gw, signedFieldsOf(choice, delivery), values.indexOf(value)),
  });
  return options.length && !delivery.code ? options.map(toButton) : undefined;
}

export function rewriteCard(gw: Gateway, place: Place, cardId: string, text: string, buttons?: Button[]) {
  orderInSequence(
    gw,
    place,
    { type: 'edit', to: addressOf(place), message: cardId, text: gw.scrub(text), buttons },
    { card: cardId },
  );
}

function newUnusedCode(gw: Gateway, place: Place): string {
  const code = newCode();
  const isTaken = openDeliveriesIn(gw, place).some((delivery) => delivery.code === hashCode(gw, code));
  return isTaken ? newUnusedCode(gw, place) : code;
}

/** Names the choice's session, for a delivery outside it. */
export function sessionLabelFor(gw: Gateway, choice: ChoiceFields, { why }: Pick<Delivery, 'why'>) {
  const session = why === 'own' ? undefined : findSession(gw, choice.session);
  return session && labelOf(session);
}

/** Says whose taps the choice waits for. */
export function describeAwaited(gw: Gateway, { quorum, votes, awaited }: Tally) {
  const texts = choiceTexts[gw.language];
  function describe(person: Person) {
    const { name, confirmOn } = person;
    if (!quorum.isHighStakes || !confirmOn) return name;
    const hasVotedOn = (channel?: string) =>
      votes.some((vote) => vote.person === person && (channel ?? vote.channel) === vote.channel);
    if (!hasVotedOn()) return texts.onTwoChannels(name);
    return hasVotedOn(confirmOn) ? texts.onAnotherChannel(name) : texts.onChannel(name, titleOfChannel(gw, confirmOn));
  }
  return awaited.length ? texts.waitingFor(awaited.map((group) => group.map(describe))) : texts.nobodyCanDecide;
}

export interface NewDelivery {
  place: Place;
  recipient: string;
  why: Delivery['why'];
  /** The options to show, if not all. */
  options?: Option[];
  /** Says why the person gets the card. It goes above the card's text. */
  heading?: string;
  /** Goes with the instructions for answering. */
  note?: string;
  /** Text that follows the card's, and is not stored. */
  unstored?: string;
  /** An earlier delivery in the same chat, whose message this one takes over if the channel can edit it. */
  replaces?: Delivery;
  quiet?: boolean;
}

export function deliver(gw: Gateway, choice: Choice, newDelivery: NewDelivery) {
  const { place, recipient, why, heading, note, unstored, replaces, quiet } = newDelivery;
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

  const instructions = paragraphs(note, code && choiceTexts[gw.language].howToAnswer(code, options));
  const body = paragraphs(choice.shown, unstored && withoutCardMark(unstored));
  const text = paragraphs(
    withoutCardMark(lines(sessionLabelFor(gw, choice, delivery), heading)),
    ...(body.length > SHORT_CARD_CHARS ? [instructions, body] : [body, instructions]),
  );
  const buttons = buttonsFor(gw, choice, delivery, options);
  const destination = placeOfDelivery(choice, delivery);
  if (delivery.card !== id) return rewriteCard(gw, destination, delivery.card, text, buttons);
  const message = { kind: quiet ? 'notice' : 'card', text, whole: choice.whole ?? undefined, buttons } as const;
  send(gw, destination, message, { card: id, run: choice.run ?? undefined });
  if (!quiet) for (const module of gw.modules) module.onCardSent?.(gw, choice, delivery);
}

/** The options that a person is shown: all for a decider, and for a second approver only to agree or to decline. */
export function optionsFor(choice: Choice, { quorum, value, votes }: Tally, person: Person | undefined) {
  if (!isVoter(quorum, person)) return [];
  const isFirstToDecide = !votes.length && quorum.deciders.some((decider) => decider === person);
  return isFirstToDecide ? undefined : optionsOf(choice).filter((option) => option.value === value || declines(option));
}

/** Says why a person is asked, on a delivery outside the choice's own place. */
function headingFor(gw: Gateway, choice: Choice, { quorum, value, votes }: Tally, why: Delivery['why']) {
  const texts = choiceTexts[gw.language];
  const askerName = votes[0]?.name ?? ownerOf(gw, choice)?.name ?? '';
  const chosenLabel = votes.length > 0 && optionsOf(choice).find((option) => option.value === value)?.label;
  const reason = why === 'confirm' ? texts.confirmHere : texts.asksYou(askerName, Boolean(quorum.seconds));
  return lines(reason, chosenLabel && texts.chose(askerName, chosenLabel));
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
      const options = optionsFor(choice, tally, person);
      deliver(gw, choice, {
        place,
        recipient: place.chat.id,
        why,
        options,
        heading: headingFor(gw, choice, tally, why),
      });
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
