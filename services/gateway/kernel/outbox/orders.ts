// Writes each order in the transaction that causes it. The order is sent once that transaction has committed.

import type { Order } from '../../../../shared/wire/messages.ts';
import type { Gateway } from '../context.ts';
import { type Machine, machineOf, machineOfRunner, runnerOn } from '../machines/routing.ts';
import { isPeerConnected } from '../peers/presence.ts';
import { bootIdOf } from '../peers/store.ts';
import { dropOrder, isCertainlyUnsent, markOrderUnsent } from './dispatch.ts';
import type { Place } from './place.ts';
import type { OrderContext, OutboxEntry, Routing } from './store.ts';
import {
  deleteWaitingOrders,
  insertOrder,
  openOrdersFor,
  openOrdersInLane,
  ordersForOtherBoots,
  unsealEntry,
} from './store.ts';

declare module '../context.ts' {
  interface Module {
    /** Someone at `place` waits for the result of an order, and its machine is not connected. */
    onWaitForMachine?(gw: Gateway, machine: string, place: Place): void;
  }
}

/** Writes an order that survives a restart of its peer, so it must be safe to carry out twice. */
export function giveOrder(gw: Gateway, peer: string, entry: OutboxEntry, route: Omit<Routing, 'boot'> = {}) {
  insertOrder(gw, peer, entry, route);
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

/** An order goes to the machine of the workspace that it names. For any other order, the caller names the machine. */
type RunnerOrder =
  | [order: Extract<Order<'runner'>, { workspace: string }>, context?: OrderContext & { machine?: Machine }]
  | [order: Order<'runner'>, context: OrderContext & { machine: Machine }];

function runnerFor(gw: Gateway, order: Order<'runner'>, namedMachine: Machine | undefined) {
  if (namedMachine !== undefined) return runnerOn(namedMachine);
  return runnerOn('workspace' in order ? machineOf(gw, order.workspace) : null);
}

/** Writes an order for a runner's current process only, such as a decision for a running turn. */
export function orderRunner(gw: Gateway, ...[order, { machine, ...context } = {}]: RunnerOrder) {
  const peer = runnerFor(gw, order, machine);
  markOrderUnsent(gw, insertOrder(gw, peer, { ...context, order }, { boot: bootIdOf(gw, peer) ?? '' }));
  announceWait(gw, peer, context);
}

/** Writes an order for a runner that stays valid if the runner restarts, such as a request for a diff. */
export function orderAnyRunner(gw: Gateway, ...[order, { machine, ...context } = {}]: RunnerOrder) {
  const peer = runnerFor(gw, order, machine);
  giveOrder(gw, peer, { ...context, order }, { chat: context.place?.chat.id });
  announceWait(gw, peer, context);
}

/** Tells the modules if someone waits for an order's result from a machine that is not connected. */
export function announceWait(gw: Gateway, peer: string, { place }: OrderContext) {
  const machine = machineOfRunner(peer);
  if (!machine || !place || isPeerConnected(gw, peer)) return;
  for (const module of gw.modules) module.onWaitForMachine?.(gw, machine, place);
}

/** The open orders for a peer's current process that are not among those which have reached it. */
export const ordersThatNeverArrived = (gw: Gateway, peer: string, reachedIds: string[]) =>
  openOrdersFor(gw, peer)
    .filter(({ id, boot }) => !reachedIds.includes(id) && (boot === null || boot === bootIdOf(gw, peer)))
    .map((row) => ({ ...unsealEntry(gw, row), createdAt: row.createdAt, takeBack: () => dropOrder(gw, peer, row.id) }));
