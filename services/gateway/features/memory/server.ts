// Keeps the memory server's copy of the items up to date, through orders to the `titen` service.

import { MEMORY_SERVER } from '../../../../shared/wire/frames.ts';
import type { Order, ResultOf } from '../../../../shared/wire/messages.ts';
import { auditRateLimited } from '../../kernel/audit/audit.ts';
import type { Gateway } from '../../kernel/context.ts';
import { giveOrder } from '../../kernel/outbox/orders.ts';
import type { OutboxEntry } from '../../kernel/outbox/store.ts';
import { isLaneBusy } from '../../kernel/outbox/store.ts';
import { nextUncopiedItem, saveRemoteId } from './store.ts';

export const usesMemoryServer = (gw: Gateway) => gw.config.memory.provider === 'titen';

export function auditMemoryFailure(gw: Gateway, step: string, why: string, run?: string) {
  auditRateLimited(gw, 'memory_degraded', { run }, { provider: gw.config.memory.provider, step, why });
}

/**
 * Queues an order for the memory server. Orders of the same type are sent one at a time, and stay queued while no
 * server is configured.
 */
export function orderMemoryServer(gw: Gateway, order: Order<'memory'>) {
  giveOrder(gw, MEMORY_SERVER, { order }, { lane: order.type });
}

/** Copies one item at a time to the server, so that the outbox never holds a second copy of the whole memory. */
export function copyNextItem(gw: Gateway) {
  if (!usesMemoryServer(gw) || isLaneBusy(gw, 'memory.store')) return;
  const item = nextUncopiedItem(gw);
  if (item)
    orderMemoryServer(gw, { type: 'memory.store', item: item.id, scope: item.scope, kind: item.kind, text: item.text });
}

export function onItemCopied(gw: Gateway, result: ResultOf<'memory.store'>, { order }: OutboxEntry<'memory.store'>) {
  if (result.type === 'failed') {
    saveRemoteId(gw, order.item, '');
    auditMemoryFailure(gw, 'store', result.text);
  } else if (!saveRemoteId(gw, order.item, result.remote)) {
    // The item was erased locally while it was being copied, so erase the server's new copy too.
    orderMemoryServer(gw, { type: 'memory.erase', remote: result.remote });
  }
  copyNextItem(gw);
}
