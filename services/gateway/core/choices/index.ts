// The choices module: offers cards, and makes sure that each is decided only once.
import type { Order, ResultOf } from '../../../../shared/wire/messages.ts';
import type { Gateway, Module } from '../../kernel/context.ts';
import type { OrderContext } from '../../kernel/outbox/store.ts';
import { capabilitiesOf } from '../../kernel/peers/store.ts';
import { notify } from '../conversations/messages.ts';
import { expireChoice } from './close.ts';
import { optionsAt, recipientOf } from './deliver.ts';
import { placeOfChoice } from './kind.ts';
import { reviewOpenChoices } from './review.ts';
import {
  type Delivery,
  deliveredChoicesBlockingAgents,
  deliveriesOf,
  endDelivery,
  findChoice,
  findDelivery,
  openChoices,
  openDeliveriesOnCard,
  pruneChoices,
  saveCardMessage,
} from './store.ts';
import { choiceTexts } from './texts.ts';

declare module '../../kernel/context.ts' {
  interface Module {
    /** The platform refused a card of an open choice. A module may deliver it elsewhere. */
    onDeliveryFailed?(gw: Gateway, delivery: Delivery): void;
  }
}

function onCardFailed(gw: Gateway, delivery: Delivery) {
  const choice = findChoice(gw, delivery.choice);
  if (!choice) return;
  // If only an edit failed, the card is still in the chat as it was.
  if (!delivery.message) endDelivery(gw, delivery.id, 'failed');
  for (const module of gw.modules) module.onDeliveryFailed?.(gw, delivery);
  const answerable = deliveriesOf(gw, choice.id).filter((other) => !other.ending && optionsAt(choice, other).length);
  const person = recipientOf(gw, delivery);
  // If no card is left that anyone could answer, expire the choice now, so that the agent stops waiting.
  if (!answerable.length && choice.request) expireChoice(gw, choice.id);
  else if (person && delivery.why !== 'own' && !answerable.some((other) => recipientOf(gw, other) === person))
    notify(gw, placeOfChoice(choice), choiceTexts[gw.language].couldNotReach(person.name));
}

function onCardDelivered(gw: Gateway, result: ResultOf<'send'>, { card }: OrderContext) {
  if (card && result.type === 'sent') saveCardMessage(gw, card, result.message);
  if (card && result.type === 'failed')
    for (const delivery of openDeliveriesOnCard(gw, card)) onCardFailed(gw, delivery);
}

/**
 * Fills in which chat message an `edit` order changes. A card's message id is known only after the card is delivered.
 * If the card was never delivered, the edit becomes a new message.
 */
function addressEditToCard(gw: Gateway, order: Order, { card }: OrderContext): Order {
  if (order.type !== 'edit') return order;
  const cardMessageId = findDelivery(gw, card)?.message;
  return cardMessageId ? { ...order, message: cardMessageId } : { ...order, type: 'send', kind: 'notice' };
}

export const choices: Module = {
  timers: { choice: expireChoice },
  results: { send: onCardDelivered, edit: onCardDelivered },
  completeOrder: addressEditToCard,
  onPeerConnected(gw, peer, restarted) {
    // Some channels lose their cards when they restart (the `forgets` capability). Expire those cards, which pauses
    // their tasks and offers Resume.
    if (restarted && capabilitiesOf(gw, peer).forgets)
      for (const { id } of deliveredChoicesBlockingAgents(gw, peer)) expireChoice(gw, id);
  },
  onRightsChanged: reviewOpenChoices,
  sealedValuesInUse: (gw) => openChoices(gw, {}).flatMap(({ payload }) => payload ?? []),
  onPrune: pruneChoices,
};
