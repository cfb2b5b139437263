// Writes each order in the transaction that causes it. The order is sent once that transaction has committed.

import { RUNNER } from '../../../../shared/wire/frames.ts';
import type { Order } from '../../../../shared/wire/messages.ts';
import type { Gateway } from '../context.ts';
import { bootIdOf } from '../peers/store.ts';
import { dropOrder, isCertainlyUnsent, markOrderUnsent } from './dispatch.ts';
import type { OrderContext, OutboxEntry, Routing } from './store.ts';
import { deleteWaitingOrders, insertOrder, openOrdersInLane, ordersForOtherBoots, unsealEntry } from './store.ts';

/** Writes an order that survives a restart of its peer, so it must be safe to carry out twice. */
export function giveOrder(gw: Gateway, peer: string, entry: OutboxEntry, route: Omit<Routing, 'boot'> = {}) {
  insertOrder(gw, peer, entry, route);
}

/** Writes an order for the peer's current process only. If the peer restarts, the order is dropped. */
export function giveOrderToThisBoot(gw: Gateway, peer: string, entry: OutboxEntry) {
  markOrderUnsent(gw, insertOrder(gw, peer, entry, { boot: bootIdOf(gw, peer) ?? '' }));
}

/**
 * Writes an order and deletes the orders that wait in the same lane. The lane's oldest order stays, because the peer
 * may already have it.
 */
export function replaceWaitingOrders(gw: Gateway, peer: string, entry: OutboxEntry, lane: string) {
  deleteWaitingOrders(gw, lane);
  insertOrder(gw, peer, entry, { lane });
}

/** Drops all of the lane's orders. Any result that still comes for one is ignored. */
export function cancelOrdersInLane(gw: Gateway, lane: string) {
  for (const { peer, id } of openOrdersInLane(gw, lane)) dropOrder(gw, peer, id);
}

/** Drops the orders that were for an earlier process of the peer. Returns those that certainly never reached it. */
export function dropOrdersForEarlierBoots(gw: Gateway, peer: string) {
  const staleOrderRows = ordersForOtherBoots(gw, peer, bootIdOf(gw, peer));
  for (const { id } of staleOrderRows) dropOrder(gw, peer, id);
  return staleOrderRows.filter(({ id }) => isCertainlyUnsent(gw, id)).map((row) => unsealEntry(gw, row).order);
}

/** Writes an order for the runner's current process only, such as a decision for a running turn. */
export function orderRunner(gw: Gateway, order: Order<'runner'>, context: OrderContext = {}) {
  giveOrderToThisBoot(gw, RUNNER, { ...context, order });
}

/** Writes an order for the runner that stays valid if the runner restarts, such as a request for a diff. */
export function orderAnyRunner(gw: Gateway, order: Order<'runner'>, context: OrderContext = {}) {
  giveOrder(gw, RUNNER, { ...context, order }, { chat: context.place?.chat.id });
}
