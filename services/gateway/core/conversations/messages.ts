// Writes to a chat.

import { withoutCardMark } from '../../../../shared/markdown/mark.ts';
import type { ChannelOrder } from '../../../../shared/wire/channel.ts';
import type { OrderOf, ResultOf } from '../../../../shared/wire/messages.ts';
import type { Gateway } from '../../kernel/context.ts';
import { giveOrder } from '../../kernel/outbox/orders.ts';
import type { Place } from '../../kernel/outbox/place.ts';
import { addressOf } from '../../kernel/outbox/place.ts';
import type { OrderContext } from '../../kernel/outbox/store.ts';
import { conversationTexts } from './texts.ts';

/** The order leaves after everything that was written earlier to the same conversation. */
export function orderInTurn(gw: Gateway, place: Place, order: ChannelOrder, context: OrderContext = {}) {
  const lane = place.session ?? `${place.channel} ${place.chat.id} ${place.thread ?? ''}`;
  giveOrder(gw, place.channel, { ...context, place, order }, { lane, chat: place.chat.id });
}

/** The order waits for no message, and no message waits for it. */
export function orderAside(gw: Gateway, place: Place, order: ChannelOrder, context: OrderContext = {}) {
  giveOrder(gw, place.channel, { ...context, place, order });
}

/** The text is scrubbed, and only a card may carry the mark of one. */
export function send(gw: Gateway, place: Place, message: Omit<OrderOf<'send'>, 'type' | 'to'>, context?: OrderContext) {
  const text = gw.scrub(context?.card ? message.text : withoutCardMark(message.text));
  orderInTurn(gw, place, { ...message, type: 'send', to: addressOf(place), text }, context);
}

/** Sends a message that makes no sound. */
export function notify(gw: Gateway, place: Place, text: string): undefined {
  send(gw, place, { kind: 'notice', text });
}

/** What the chat is told of an order that did not bring what was asked. */
export function reasonOf(gw: Gateway, result: ResultOf) {
  return result.type === 'failed' && result.text ? result.text : conversationTexts[gw.language].seeLogs;
}

/** Handles the result of an order whose text and files are simply for the chat. */
export function showResult(gw: Gateway, result: ResultOf, { place }: OrderContext) {
  if (!place) return;
  if (result.type === 'failed') notify(gw, place, reasonOf(gw, result));
  if (result.type === 'text')
    send(gw, place, { kind: result.files ? 'answer' : 'notice', text: result.text, files: result.files });
}
