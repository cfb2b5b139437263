// Hands each lane's oldest order to its peer, after every commit.

import { messageOf } from '../../../../shared/base/errors.ts';
import type { Order } from '../../../../shared/wire/messages.ts';
import { audit } from '../audit/audit.ts';
import type { Gateway } from '../context.ts';
import { inMemory } from '../context.ts';
import { isPresent, sendFrame } from '../peers/presence.ts';
import { isStorageFault } from '../store/open.ts';
import { afterCommit, tryToCommit } from '../transactions/transactions.ts';
import type { OrderContext, OutboxRow } from './store.ts';
import { deleteOrder, findOpenOrder, jobOf, laneHeads } from './store.ts';

declare module '../context.ts' {
  interface Module {
    /** Fills in what was not known when the order was written. Called as it leaves, and must write nothing. */
    completeOrder?(gw: Gateway, order: Order, context: OrderContext): Order;
    /** Whether a chat takes no orders for now. */
    isChatHeld?(gw: Gateway, channel: string, chat: string): boolean;
  }
}

const RETRY_MS = 1000;

const dispatcher = inMemory(() => ({
  /** The peer that each order is with, until it is settled. */
  handedOver: new Map<string, string>(),
  /** The orders that this process wrote, and of which no copy can have reached a peer. */
  neverLeft: new Set<string>(),
  retry: undefined as NodeJS.Timeout | undefined,
}));

function completed(gw: Gateway, row: OutboxRow) {
  const { order: written, ...context } = jobOf(gw, row);
  const order = written.type === 'send' ? { ...written, partsSent: row.partsSent } : written;
  return gw.modules.reduce<Order>((sofar, module) => module.completeOrder?.(gw, sofar, context) ?? sofar, order);
}

function sendAgainLater(gw: Gateway, id: string) {
  const state = dispatcher(gw);
  state.handedOver.delete(id);
  clearTimeout(state.retry);
  state.retry = setTimeout(() => dispatch(gw), RETRY_MS);
}

async function handOver(gw: Gateway, row: OutboxRow) {
  const state = dispatcher(gw);
  const { id, peer, attempt } = row;
  state.handedOver.set(id, peer);
  const order = completed(gw, row);
  const isFirstTry = state.neverLeft.delete(id);
  if (await sendFrame(gw, peer, { type: 'order', id, attempt, order })) return;
  if (isFirstTry) state.neverLeft.add(id);
  sendAgainLater(gw, id);
}

/** An order whose content is unreadable would block its lane for ever, so it is dropped. A disk fault may pass. */
function onUnreadableOrder(gw: Gateway, { peer, id }: OutboxRow, error: unknown) {
  function drop() {
    audit(gw, 'error', {}, { what: 'order', error: messageOf(error) });
    dropOrder(gw, peer, id);
  }
  const wasDropped = !isStorageFault(error) && tryToCommit(gw, 'order', drop);
  if (!wasDropped) sendAgainLater(gw, id);
}

/** The oldest order of each lane, where its peer is there and its chat takes orders. */
export const deliverableOrders = (gw: Gateway, except?: Map<string, unknown>) =>
  laneHeads(gw).filter(
    ({ id, peer, chat }) =>
      !except?.has(id) &&
      isPresent(gw, peer) &&
      !(chat && gw.modules.some((module) => module.isChatHeld?.(gw, peer, chat))),
  );

export function dispatch(gw: Gateway) {
  for (const { id, peer } of deliverableOrders(gw, dispatcher(gw).handedOver)) {
    const row = findOpenOrder(gw, peer, id);
    if (row) handOver(gw, row).catch((error) => onUnreadableOrder(gw, row, error));
  }
}

export function stopDispatching(gw: Gateway) {
  clearTimeout(dispatcher(gw).retry);
}

export function markNeverLeft(gw: Gateway, id: string) {
  afterCommit(gw, () => dispatcher(gw).neverLeft.add(id));
}

/** False too where it is not known, as for an order from before a restart. */
export const hasNeverLeft = (gw: Gateway, id: string) => dispatcher(gw).neverLeft.has(id);

/** The order is no longer with its peer. If its row stays, it goes out again. */
export function releaseOrder(gw: Gateway, id: string) {
  afterCommit(gw, () => {
    dispatcher(gw).handedOver.delete(id);
    dispatcher(gw).neverLeft.delete(id);
  });
}

export function dropOrder(gw: Gateway, peer: string, id: string) {
  deleteOrder(gw, peer, id);
  releaseOrder(gw, id);
}

/** For a peer that has connected anew. It ignores the orders that it is already carrying out. */
export function resendOrders(gw: Gateway, peer: string) {
  const { handedOver } = dispatcher(gw);
  afterCommit(gw, () => {
    for (const [id, holder] of handedOver) if (holder === peer) handedOver.delete(id);
  });
}
