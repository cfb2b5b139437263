// Delivers a card again when its channel is down, or when nobody has answered it by its reminder.
import type { Person } from '../../../../shared/config/people.ts';
import { may } from '../../../../shared/config/rights.ts';
import { deliver, optionsFor } from '../../core/choices/deliver.ts';
import { optionsAt } from '../../core/choices/draw.ts';
import { type Choice, kindOf, unsealChoice } from '../../core/choices/kind.ts';
import { cardLifetimeMs, keepOpenUntil, nextReminderTime } from '../../core/choices/offer.ts';
import { type Delivery, deliveriesOf, findChoice, findDelivery } from '../../core/choices/store.ts';
import {
  chatsForVoting,
  isVoter,
  ownerOf,
  recipientOf,
  tallyOf,
  workspaceOfChoice,
} from '../../core/choices/voters.ts';
import { notify } from '../../core/conversations/messages.ts';
import { findWorkspace } from '../../core/workspaces/workspaces.ts';
import { titleOfChannel } from '../../kernel/config/channels.ts';
import type { Gateway } from '../../kernel/context.ts';
import { clearTimer, hasTimer } from '../../kernel/timers/store.ts';
import { setTimer } from '../../kernel/timers/timers.ts';
import { channelFollowedTo } from './store.ts';
import { escalationTexts } from './texts.ts';

/** A channel counts as down for a card that it has not delivered in this time. That outlasts a restart of the channel. */
const UNDELIVERED_AFTER_MS = 5000;

type Reason = Extract<Delivery['why'], 'unanswered' | 'unreachable'>;

function findOpenChoice(gw: Gateway, id: string | undefined) {
  const row = findChoice(gw, id);
  return row && !row.closedAt && row.expiresAt > Date.now() ? unsealChoice(gw, row) : undefined;
}

const deliveriesTo = (gw: Gateway, choice: Choice, person: Person) =>
  deliveriesOf(gw, choice.id).filter((delivery) => recipientOf(gw, delivery) === person);

/** The people in `escalateTo` who may see the choice's workspace. They are sent only cards that an agent waits for. */
function escalateToOf(gw: Gateway, choice: Choice) {
  const workspace = choice.run && choice.request ? workspaceOfChoice(gw, choice) : undefined;
  const names = findWorkspace(gw, workspace)?.escalateTo ?? [];
  return gw.people.all.filter((person) => names.includes(person.name) && may(person, 'read', { workspace }));
}

/** Copies a delivery to those of its person's direct chats that lack one. Returns whether there were any. */
function copyToOtherChannels(gw: Gateway, choice: Choice, original: Delivery, why: Reason, onlyChannel?: string) {
  const person = recipientOf(gw, original);
  if (!person) return false;
  const usedChannels = deliveriesTo(gw, choice, person).map(({ channel }) => channel);
  const chats = chatsForVoting(gw, person, kindOf(gw, choice)?.needs).filter(
    ({ channel }) => !usedChannels.includes(channel) && channel === (onlyChannel ?? channel),
  );
  const heading = onlyChannel ? undefined : escalationTexts[gw.language][why](titleOfChannel(gw, original.channel));
  for (const place of chats)
    deliver(gw, choice, { place, recipient: place.chat.id, why, options: optionsAt(choice, original), heading });
  return chats.length > 0;
}

function deliverToEscalateTo(gw: Gateway, choice: Choice, why: Reason) {
  const tally = tallyOf(gw, choice);
  const awaitedNames = tally.awaited.flat().map(({ name }) => name);
  for (const person of escalateToOf(gw, choice)) {
    const chats = chatsForVoting(gw, person);
    const usedChannels = deliveriesOf(gw, choice.id).flatMap(({ channel }) => (why === 'unreachable' ? channel : []));
    // If a channel is down, prefer another. Otherwise prefer the task's own.
    const place =
      chats.find(({ channel }) =>
        usedChannels.length ? !usedChannels.includes(channel) : channel === choice.channel,
      ) ?? chats[0];
    if (!place || deliveriesTo(gw, choice, person).length) continue;
    const canVote = isVoter(tally.quorum, person);
    deliver(gw, choice, {
      place,
      recipient: place.chat.id,
      why,
      options: optionsFor(choice, tally, person),
      heading: escalationTexts[gw.language].escalated(awaitedNames, canVote),
    });
    // Someone who is asked late still gets a card's usual time to answer.
    if (canVote) keepOpenUntil(gw, choice.id, Date.now() + cardLifetimeMs(gw));
  }
}

const isEscalated = ({ why }: Delivery) => why === 'unanswered' || why === 'unreachable';

function checkDeliverySoon(gw: Gateway, { id }: Delivery) {
  setTimer(gw, 'escalation.undelivered', id, Date.now() + UNDELIVERED_AFTER_MS);
}

export function watchCard(gw: Gateway, choice: Choice, delivery: Delivery) {
  const person = recipientOf(gw, delivery);
  const hasSomewhereElse = person && (person.accounts.length > 1 || escalateToOf(gw, choice).length > 0);
  // Most cards are a person's own, who has one channel and no `escalateTo`. Those cost no timer.
  if (hasSomewhereElse || delivery.why !== 'own') checkDeliverySoon(gw, delivery);
  if (!hasSomewhereElse || !choice.run || isEscalated(delivery)) return;
  if (choice.request && !hasTimer(gw, 'escalation.unanswered', choice.id))
    setTimer(gw, 'escalation.unanswered', choice.id, nextReminderTime(gw));
  const followedChannel = channelFollowedTo(gw, choice.run, person);
  if (followedChannel) copyToOtherChannels(gw, choice, delivery, 'unanswered', followedChannel);
}

const hasReceived = (gw: Gateway, choice: Choice, person: Person) =>
  deliveriesTo(gw, choice, person).some(({ message }) => message);

/** Sends a card elsewhere if its person has received no copy of it. */
function escalateDelivery(gw: Gateway, choice: Choice, delivery: Delivery) {
  const person = recipientOf(gw, delivery);
  if (!person || hasReceived(gw, choice, person)) return;
  if (!copyToOtherChannels(gw, choice, delivery, 'unreachable')) deliverToEscalateTo(gw, choice, 'unreachable');
}

/** Tells the choice's own chat that a person whom it waits for has not received the card, nor has any alternative. */
function reportIfUnreached(gw: Gateway, choice: Choice, delivery: Delivery) {
  const person = recipientOf(gw, delivery);
  if (!person || person === ownerOf(gw, choice) || deliveriesTo(gw, choice, person).at(-1)?.id !== delivery.id) return;
  const alternatives = tallyOf(gw, choice).awaited.find((group) => group.includes(person));
  if (alternatives?.every((other) => !hasReceived(gw, choice, other)))
    notify(gw, choice.place, escalationTexts[gw.language].notReceived(person.name));
}

export function onCardRefused(gw: Gateway, delivery: Delivery) {
  const choice = findOpenChoice(gw, delivery.choice);
  // A quiet card, such as the reply to a command, is not worth following anyone. One may also hold text that is not stored.
  if (!choice || delivery.isQuiet) return;
  escalateDelivery(gw, choice, delivery);
  if (delivery.why !== 'own') checkDeliverySoon(gw, delivery);
}

export function escalateIfUndelivered(gw: Gateway, deliveryId: string) {
  const delivery = findDelivery(gw, deliveryId);
  const choice = findOpenChoice(gw, delivery?.choice);
  if (!delivery || !choice) return;
  escalateDelivery(gw, choice, delivery);
  reportIfUnreached(gw, choice, delivery);
}

export function escalateIfUnanswered(gw: Gateway, choiceId: string) {
  const choice = findOpenChoice(gw, choiceId);
  if (!choice) return;
  const wereCopied = [...new Set(tallyOf(gw, choice).awaited.flat())].map((person) => {
    const delivery = deliveriesTo(gw, choice, person).at(-1);
    return delivery && copyToOtherChannels(gw, choice, delivery, 'unanswered');
  });
  // A person who has just been sent a copy gets half of the remaining time before others are asked.
  if (wereCopied.includes(true)) setTimer(gw, 'escalation.others', choiceId, (Date.now() + choice.expiresAt) / 2);
  else deliverToEscalateTo(gw, choice, 'unanswered');
}

export function escalateToOthers(gw: Gateway, choiceId: string) {
  const choice = findOpenChoice(gw, choiceId);
  if (choice) deliverToEscalateTo(gw, choice, 'unanswered');
}

/** Spares the commonest timer. The others are rare or short, and find their choice closed. */
export function stopWatchingChoice(gw: Gateway, choiceId: string) {
  clearTimer(gw, 'escalation.unanswered', choiceId);
}
