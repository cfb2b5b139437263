// Hands each lane's oldest order to its peer, after every commit.

import { messageOf } from '../../../../shared/base/errors.ts';
import type { Order } from '../../../../shared/wire/messages.ts';
import { audit } from '../audit/audit.ts';
import type { Gateway } from '../context.ts';
import { inMemory } from '../context.ts';
import { isRunner } from '../machines/routing.ts';
import { isPeerConnected, sendFrame } from '../peers/presence.ts';
import { isStorageFault } from '../store/faults.ts';
import { afterCommit, tryToCommit } from '../transactions/transactions.ts';
import type { OrderContext, OutboxRow } from './store.ts';
import { deleteOrder, findOpenOrder, oldestOrderOfEachLane, unsealEntry } from './store.ts';

declare module '../context.ts' {
  interface Module {
    /**
     * Fills in details that were unknown when the order was written, such as a thread's id. Called just before the
     * order is sent, and must not write to the database.
     */
    completeOrder?(gw: Gateway, order: Order, context: OrderContext): Order;
    /** Whether the platform refuses to deliver to this chat for now. Its orders then stay in the outbox. */
    isChatHeld?(gw: Gateway, channel: string, chat: string): boolean;
  }
}

const RESEND_DELAY_MS = 1000;

const dispatchState = inMemory(() => ({
  /** The orders that were sent and have no result yet, as a map from order id to peer name. */
  awaitingResult: new Map<string, string>(),
  /**
   * The ids of orders that are known not to have reached a peer. Orders from before a gateway restart are never here.
   */
  certainlyUnsent: new Set<string>(),
  resendTimeout: undefined as NodeJS.Timeout | undefined,
}));

function orderToSend(gw: Gateway, row: OutboxRow) {
  const { order: storedOrder, ...context } = unsealEntry(gw, row);
  const order = storedOrder.type === 'send' ? { ...storedOrder, partsSent: row.partsSent } : storedOrder;
  return gw.modules.reduce<Order>(
    (partialOrder, module) => module.completeOrder?.(gw, partialOrder, context) ?? partialOrder,
    order,
  );
}

function sendAgainLater(gw: Gateway, id: string) {
  const state = dispatchState(gw);
  state.awaitingResult.delete(id);
  clearTimeout(state.resendTimeout);
  state.resendTimeout = setTimeout(() => dispatch(gw), RESEND_DELAY_MS);
}

async function sendOrder(gw: Gateway, row: OutboxRow) {
  const state = dispatchState(gw);
  const { id, peer, attempt } = row;
  state.awaitingResult.set(id, peer);
  const order = orderToSend(gw, row);
  const wasCertainlyUnsent = state.certainlyUnsent.delete(id);
  if (await sendFrame(gw, peer, { type: 'order', id, attempt, order })) return;
  if (wasCertainlyUnsent) state.certainlyUnsent.add(id);
  sendAgainLater(gw, id);
}

/**
 * Drops an order whose content is unreadable, since it would block its lane for ever. If a disk fault was the cause,
 * the order is retried instead.
 */
function onUnreadableOrder(gw: Gateway, { peer, id }: OutboxRow, error: unknown) {
  function auditAndDropOrder() {
    audit(gw, 'error', {}, { what: 'order', error: messageOf(error) });
    dropOrder(gw, peer, id);
  }
  const wasDropped = !isStorageFault(error) && tryToCommit(gw, 'order', auditAndDropOrder);
  if (!wasDropped) sendAgainLater(gw, id);
}

/**
 * Lists the orders that can be sent now: the oldest order of each lane, unless its peer is disconnected or the platform
 * refuses messages to its chat.
 */
export const deliverableOrders = (gw: Gateway, excludedIds?: Map<string, unknown>) =>
  oldestOrderOfEachLane(gw).filter(
    ({ id, peer, chat }) =>
      !excludedIds?.has(id) &&
      isPeerConnected(gw, peer) &&
      !(chat && gw.modules.some((module) => module.isChatHeld?.(gw, peer, chat))),
  );

export function dispatch(gw: Gateway) {
  // An agent waits for a runner's order, while a channel's has a network trip ahead of it anyway.
  const orders = deliverableOrders(gw, dispatchState(gw).awaitingResult);
  for (const { id, peer } of orders.sort((a, b) => Number(isRunner(b.peer)) - Number(isRunner(a.peer)))) {
    const row = findOpenOrder(gw, peer, id);
    if (row) sendOrder(gw, row).catch((error) => onUnreadableOrder(gw, row, error));
  }
}

export function stopDispatching(gw: Gateway) {
  clearTimeout(dispatchState(gw).resendTimeout);
}

export function markOrderUnsent(gw: Gateway, id: string) {
  afterCommit(gw, () => dispatchState(gw).certainlyUnsent.add(id));
}

/** Whether the order certainly has not reached a peer. False if that is unknown, as after the gateway restarts. */
export const isCertainlyUnsent = (gw: Gateway, id: string) => dispatchState(gw).certainlyUnsent.has(id);

/** Stops tracking the order as sent and awaiting a result. If its row is still in the outbox, it is sent again. */
export function stopTrackingOrder(gw: Gateway, id: string) {
  afterCommit(gw, () => {
    dispatchState(gw).awaitingResult.delete(id);
    dispatchState(gw).certainlyUnsent.delete(id);
  });
}

export function dropOrder(gw: Gateway, peer: string, id: string) {
  deleteOrder(gw, peer, id);
  stopTrackingOrder(gw, id);
}

/** Sends a reconnected peer its unsettled orders again. The peer ignores those that it is already carrying out. */
export function resendOrders(gw: Gateway, peer: string) {
  const { awaitingResult } = dispatchState(gw);
  afterCommit(gw, () => {
    for (const [id, orderPeer] of awaitingResult) if (orderPeer === peer) awaitingResult.delete(id);
  });
}
