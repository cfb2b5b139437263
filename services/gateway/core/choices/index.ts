// The choices module: offers cards, and makes sure that each is decided only once.
import type { Order, ResultOf } from '../../../../shared/wire/messages.ts';
import type { Gateway, Module } from '../../kernel/context.ts';
import type { OrderContext, OutboxEntry } from '../../kernel/outbox/store.ts';
import { capabilitiesOf } from '../../kernel/peers/store.ts';
import { expireChoice } from './close.ts';
import { optionsAt } from './draw.ts';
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

declare module '../../kernel/context.ts' {
  interface Module {
    /** The platform refused a card of an open choice, for good or for now. A module may deliver it elsewhere. */
    onCardUndelivered?(gw: Gateway, delivery: Delivery): void;
  }
}

/** Records that a card has not reached its chat. With `isFinal` it never will, and otherwise once its user writes. */
function onCardUndelivered(gw: Gateway, { order, card }: OutboxEntry, isFinal: boolean) {
  // If only an edit failed, the card is still in the chat as it was.
  if (!card || order.type !== 'send') return;
  saveCardMessage(gw, card, null);
  for (const delivery of openDeliveriesOnCard(gw, card)) {
    if (isFinal) endDelivery(gw, delivery.id, 'failed');
    for (const module of gw.modules) module.onCardUndelivered?.(gw, delivery);
    const choice = findChoice(gw, delivery.choice);
    const isAnswerable = (other: Delivery) => choice && !other.ending && optionsAt(choice, other).length;
    // If no card is left that anyone could answer, expire the choice now, so that the agent stops waiting.
    if (choice?.request && !deliveriesOf(gw, choice.id).some(isAnswerable)) expireChoice(gw, choice.id);
  }
}

function onCardResult(gw: Gateway, result: ResultOf<'send'>, entry: OutboxEntry) {
  if (entry.card && result.type === 'sent') saveCardMessage(gw, entry.card, result.message);
  if (result.type === 'failed') onCardUndelivered(gw, entry, true);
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
  results: { send: onCardResult, edit: onCardResult },
  onMessageHeld: (gw, entry) => onCardUndelivered(gw, entry, false),
  completeOrder: addressEditToCard,
  onPeerConnected(gw, peer, restarted) {
    // Some channels lose their cards when they restart (the `forgets` capability). Expire those cards, which pauses
    // their tasks and offers Resume.
    if (restarted && capabilitiesOf(gw, peer).forgets)
      for (const { id } of deliveredChoicesBlockingAgents(gw, peer)) expireChoice(gw, id);
  },
  onRightsChanged: reviewOpenChoices,
  blobsInUse: (gw) => openChoices(gw, {}).flatMap(({ whole }) => whole ?? []),
  onPrune: pruneChoices,
};
