// Keeps the memory server's copy of the items up to date, through orders to the `titen` service.

import { MEMORY_SERVER } from '../../../../shared/wire/frames.ts';
import type { Order, ResultOf } from '../../../../shared/wire/messages.ts';
import { auditSparingly } from '../../kernel/audit/audit.ts';
import type { Gateway } from '../../kernel/context.ts';
import { giveOrder } from '../../kernel/outbox/orders.ts';
import type { Job } from '../../kernel/outbox/store.ts';
import { isLaneBusy } from '../../kernel/outbox/store.ts';
import { nextUncopiedItem, saveRemote } from './store.ts';

export const usesServer = (gw: Gateway) => gw.config.memory.provider === 'titen';

export function noteDegraded(gw: Gateway, step: string, why: string, run?: string) {
  auditSparingly(gw, 'memory_degraded', { run }, { provider: gw.config.memory.provider, step, why });
}

/** Orders of one type go one at a time. They wait in the outbox while no server is configured. */
export function orderServer(gw: Gateway, order: Order<'memory'>) {
  giveOrder(gw, MEMORY_SERVER, { order }, { lane: order.type });
}

/** Only one item is on its way at a time, so that the outbox does not hold a second copy of all that is remembered. */
export function copyNextItem(gw: Gateway) {
  if (!usesServer(gw) || isLaneBusy(gw, 'memory.store')) return;
  const item = nextUncopiedItem(gw);
  if (item)
    orderServer(gw, { type: 'memory.store', item: item.id, scope: item.scope, kind: item.kind, text: item.text });
}

export function onItemCopied(gw: Gateway, result: ResultOf<'memory.store'>, { order }: Job<'memory.store'>) {
  if (result.type === 'failed') {
    saveRemote(gw, order.item, '');
    noteDegraded(gw, 'store', result.text);
  } else if (!saveRemote(gw, order.item, result.remote)) {
    // The item was forgotten while it was on its way.
    orderServer(gw, { type: 'memory.erase', remote: result.remote });
  }
  copyNextItem(gw);
}
