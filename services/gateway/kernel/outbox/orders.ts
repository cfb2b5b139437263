// Writes orders, in the transaction that causes them. They leave once it has committed.
import { RUNNER } from '../../../../shared/wire/frames.ts';
import type { RunnerOrder } from '../../../../shared/wire/runner.ts';
import type { Gateway } from '../context.ts';
import { bootOf } from '../peers/store.ts';
import { dropOrder, hasNeverLeft, markNeverLeft } from './dispatch.ts';
import type { Job, OrderContext, Route } from './store.ts';
import { deleteWaitingIn, insertOrder, jobOf, ordersForOtherBoots, ordersIn } from './store.ts';

/** For whichever process of the peer comes next, so the order must be safe to carry out twice. */
export function giveOrder(gw: Gateway, peer: string, job: Job, route: Omit<Route, 'boot'> = {}) {
  insertOrder(gw, peer, job, route);
}

/** For the peer's present process only: its successor must never act on the order. */
export function giveOrderToThisBoot(gw: Gateway, peer: string, job: Job) {
  markNeverLeft(gw, insertOrder(gw, peer, job, { boot: bootOf(gw, peer) ?? '' }));
}

/** Takes the place of the lane's orders that have not left yet. */
export function giveOrderReplacing(gw: Gateway, peer: string, job: Job, lane: string) {
  deleteWaitingIn(gw, lane);
  insertOrder(gw, peer, job, { lane });
}

/** The results of the lane's orders are no longer wanted. */
export function cancelOrdersIn(gw: Gateway, lane: string) {
  for (const { peer, id } of ordersIn(gw, lane)) dropOrder(gw, peer, id);
}

/** Drops the orders that were for an earlier process of the peer. Returns those that certainly never reached it. */
export function dropOrdersForEarlierBoots(gw: Gateway, peer: string) {
  const rows = ordersForOtherBoots(gw, peer, bootOf(gw, peer));
  for (const { id } of rows) dropOrder(gw, peer, id);
  return rows.filter(({ id }) => hasNeverLeft(gw, id)).map((row) => jobOf(gw, row).order);
}

/** An order that concerns a turn in the runner's present process. */
export function orderRunner(gw: Gateway, order: RunnerOrder, context: OrderContext = {}) {
  giveOrderToThisBoot(gw, RUNNER, { ...context, order });
}

/** An order that any process of the runner can carry out, such as a diff. */
export function orderAnyRunner(gw: Gateway, order: RunnerOrder, context: OrderContext = {}) {
  giveOrder(gw, RUNNER, { ...context, order }, { chat: context.place?.chat.id });
}
