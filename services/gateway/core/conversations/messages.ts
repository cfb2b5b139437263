// Writes the orders that send messages to a chat.

import { withoutCardMark } from '../../../../shared/markdown/mark.ts';
import type { ChannelOrder } from '../../../../shared/wire/channel.ts';
import type { OrderOf, ResultOf } from '../../../../shared/wire/messages.ts';
import type { Gateway } from '../../kernel/context.ts';
import { giveOrder } from '../../kernel/outbox/orders.ts';
import type { Place } from '../../kernel/outbox/place.ts';
import { addressOf } from '../../kernel/outbox/place.ts';
import type { OrderContext } from '../../kernel/outbox/store.ts';
import { chatsOfThoseWhoMay, isPermitted, personOf } from '../people/access.ts';
import { findSession } from './store.ts';
import { conversationTexts } from './texts.ts';

/** Writes an order that is sent after all earlier orders for the same conversation. */
export function orderInSequence(gw: Gateway, place: Place, order: ChannelOrder, context: OrderContext = {}) {
  const lane = place.session ?? `${place.channel} ${place.chat.id} ${place.thread ?? ''}`;
  giveOrder(gw, place.channel, { ...context, place, order }, { lane, chat: place.chat.id });
}

/** Writes a channel order outside the conversation's lane, so it neither waits for other messages nor delays them. */
export function orderOutOfSequence(gw: Gateway, place: Place, order: ChannelOrder, context: OrderContext = {}) {
  giveOrder(gw, place.channel, { ...context, place, order });
}

/** Whether the place is a session in a direct chat whose person was removed, or may no longer see its workspace. */
function isLostToReader(gw: Gateway, place: Place) {
  if (place.chat.room || !place.session) return false;
  const reader = personOf(gw, place);
  const workspace = reader?.workspaces && findSession(gw, place.session)?.workspace;
  return !isPermitted(gw, place, 'read', workspace);
}

/**
 * Sends a message with its secrets scrubbed. CARD_MARK, the symbol that starts a card, is removed from any other
 * message so that it cannot pass for a card.
 */
export function send(gw: Gateway, place: Place, message: Omit<OrderOf<'send'>, 'type' | 'to'>, context?: OrderContext) {
  if (isLostToReader(gw, place)) return;
  const text = gw.scrub(context?.card ? message.text : withoutCardMark(message.text));
  const folded = message.folded && { ...message.folded, text: gw.scrub(withoutCardMark(message.folded.text)) };
  orderInSequence(gw, place, { ...message, type: 'send', to: addressOf(place), text, folded }, context);
}

/** Sends a notice: a message that arrives without a notification sound. */
export function notify(gw: Gateway, place: Place, text: string): undefined {
  send(gw, place, { kind: 'notice', text });
}

/** Sends a notice to every direct chat of those who may administer Caraka. */
export function tellOperators(gw: Gateway, text: string) {
  for (const place of chatsOfThoseWhoMay(gw, 'administer')) notify(gw, place, text);
}

/** The text that tells the chat why an order did not succeed. */
export function failureTextOf(gw: Gateway, result: ResultOf) {
  return result.type === 'failed' && result.text ? result.text : conversationTexts[gw.language].seeLogs;
}

/** A result handler that posts the order's text and files, or its failure, to the chat. */
export function showResult(gw: Gateway, result: ResultOf, { place }: OrderContext) {
  if (!place) return;
  if (result.type === 'failed') notify(gw, place, failureTextOf(gw, result));
  if (result.type === 'text')
    send(gw, place, { kind: result.files ? 'answer' : 'notice', text: result.text, files: result.files });
}
