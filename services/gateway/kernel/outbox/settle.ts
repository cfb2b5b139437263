// Takes the result of each order, and passes it to the modules that wait for it.

import * as z from 'zod/v4';
import type { Done } from '../../../../shared/wire/define.ts';
import type { Order, RequestOf, ResultOf } from '../../../../shared/wire/messages.ts';
import { ORDERS } from '../../../../shared/wire/messages.ts';
import type { Gateway } from '../context.ts';
import { capabilitiesOf } from '../peers/store.ts';
import { peerTexts } from '../peers/texts.ts';
import { transactAfterCommit } from '../transactions/transactions.ts';
import { dropOrder, stopTrackingOrder } from './dispatch.ts';
import type { OutboxEntry, OutboxRow } from './store.ts';
import { deleteOrder, findOpenOrder, markOrderSent, unsealEntry } from './store.ts';

declare module '../context.ts' {
  interface Module {
    /** The handlers of orders' results, by the order's type. Several modules may handle the same type. */
    results?: { [Type in Order['type']]?: (gw: Gateway, result: ResultOf<Type>, entry: OutboxEntry<Type>) => void };
    /**
     * Lets a module retry an order after seeing its result. If it returns true, the handlers in `results` are skipped.
     */
    retryOnResult?(gw: Gateway, result: ResultOf, entry: OutboxEntry, row: OutboxRow): boolean;
  }
}

const RESULT_SCHEMAS = new Map(
  ORDERS.map(({ type, results }) => [type, z.discriminatedUnion('type', results as [typeof Done])]),
);

/** Throws unless the result is one that the order can have. */
export function parseResult(order: Order, result: unknown): ResultOf {
  return (RESULT_SCHEMAS.get(order.type) ?? z.never()).parse(result);
}

export function handleResult(gw: Gateway, result: ResultOf, entry: OutboxEntry) {
  for (const module of gw.modules) {
    // The cast is needed because TypeScript cannot tell that the handler, the result and the entry share one order type.
    const handler = module.results?.[entry.order.type] as
      | ((gw: Gateway, result: ResultOf, entry: OutboxEntry) => void)
      | undefined;
    handler?.(gw, result, entry);
  }
}

export function settleOrder(gw: Gateway, fact: RequestOf<'settled'>, peer: string) {
  const row = findOpenOrder(gw, peer, fact.order);
  if (row && row.attempt !== fact.attempt) return;
  stopTrackingOrder(gw, fact.order);
  if (!row) return;
  const entry = unsealEntry(gw, row);
  const result = parseResult(entry.order, fact.result);
  if (gw.modules.some((module) => module.retryOnResult?.(gw, result, entry, row))) return;
  if (result.type === 'sent' && capabilitiesOf(gw, peer).bounces) markOrderSent(gw, row.id, result.message);
  else deleteOrder(gw, peer, row.id);
  handleResult(gw, result, entry);
}

/** Drops an order that will have no usable result. Reports it as failed, so that nothing keeps waiting for it. */
export function failOrder(gw: Gateway, peer: string, id: string, text = peerTexts[gw.language].internalError) {
  const row = findOpenOrder(gw, peer, id);
  dropOrder(gw, peer, id);
  if (!row) return;
  transactAfterCommit(gw, 'failed order', () => {
    const entry = unsealEntry(gw, row);
    // Do not report a failed chat message. The report is a chat message too, so it could fail in an endless loop.
    if (entry.order.type === 'send' || entry.order.type === 'edit') return;
    handleResult(gw, { type: 'failed', text }, entry);
  });
}
