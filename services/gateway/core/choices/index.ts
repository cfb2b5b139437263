// The choices module: offers cards, and makes sure that each is decided only once.
import type { Order, ResultOf } from '../../../../shared/wire/messages.ts';
import type { Gateway, Module } from '../../kernel/context.ts';
import type { OrderContext } from '../../kernel/outbox/store.ts';
import { capabilitiesOf } from '../../kernel/peers/store.ts';
import { expireChoice } from './close.ts';
import { deliveredChoicesBlockingAgents, findChoice, openChoices, pruneChoices, saveCardMessage } from './store.ts';

function onCardDelivered(gw: Gateway, result: ResultOf<'send'>, { card }: OrderContext) {
  if (!card) return;
  if (result.type === 'sent') saveCardMessage(gw, card, result.message);
  if (result.type !== 'failed') return;
  // Nobody can answer a card that failed to send. Expire its choice now, so that the agent stops waiting.
  for (const { id, request } of openChoices(gw, { card })) if (request) expireChoice(gw, id);
}

/**
 * Fills in which chat message an `edit` order changes. A card's message id is known only after the card is delivered.
 * If the card was never delivered, the edit becomes a new message.
 */
function addressEditToCard(gw: Gateway, order: Order, { card }: OrderContext): Order {
  if (order.type !== 'edit') return order;
  const cardMessageId = findChoice(gw, card)?.message;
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
  sealedValuesInUse: (gw) => openChoices(gw, {}).flatMap(({ payload }) => payload ?? []),
  onPrune: pruneChoices,
};
