// Choices: every card, from its offer to its one decision.
import type { Order, ResultOf } from '../../../../shared/wire/messages.ts';
import type { Gateway, Module } from '../../kernel/context.ts';
import type { OrderContext } from '../../kernel/outbox/store.ts';
import { capabilitiesOf } from '../../kernel/peers/store.ts';
import { expireChoice } from './close.ts';
import { deliveredRequestCards, findChoice, openChoices, pruneChoices, saveCardMessage } from './store.ts';

function onCardDelivered(gw: Gateway, result: ResultOf<'send'>, { card }: OrderContext) {
  if (!card) return;
  if (result.type === 'sent') saveCardMessage(gw, card, result.message);
  if (result.type !== 'failed') return;
  // A card that could not be shown can never be decided, so nothing must wait for it.
  for (const { id, request } of openChoices(gw, { card })) if (request) expireChoice(gw, id);
}

/**
 * Fills in the id of the chat message that an `edit` order changes, which is known only once the card is delivered. If
 * the card never arrived, the edit is sent as a new message.
 */
function addressEditToCard(gw: Gateway, order: Order, { card }: OrderContext): Order {
  if (order.type !== 'edit') return order;
  const message = findChoice(gw, card)?.message;
  return message ? { ...order, message } : { ...order, type: 'send', kind: 'notice' };
}

export const choices: Module = {
  timers: { choice: expireChoice },
  results: { send: onCardDelivered, edit: onCardDelivered },
  completeOrder: addressEditToCard,
  onPeerConnected(gw, peer, restarted) {
    // A channel with the `forgets` capability loses its cards when it restarts. Expire those cards, so that their tasks
    // are paused and offer Resume.
    if (restarted && capabilitiesOf(gw, peer).forgets)
      for (const { id } of deliveredRequestCards(gw, peer)) expireChoice(gw, id);
  },
  sealedValuesInUse: (gw) => openChoices(gw, {}).flatMap(({ payload }) => payload ?? []),
  onPrune: pruneChoices,
};
