// Hands each lane's oldest order to its worker.
import type { Order } from '../../../shared/wire/frames.ts';
import type { Gateway } from '../gateway.ts';
import { findSession, locate } from '../sessions/sessions.ts';
import { type Content, neverLeft, type OutboxRow } from './outbox.ts';

const RETRY_MS = 1000;

/** The peer that each order was handed to, until it is settled. */
const handedOver = new Map<string, string>();
let retry: NodeJS.Timeout | undefined;

/** Fills in what was not known when the order was written. */
function complete(gw: Gateway, row: OutboxRow): Order {
  const { order, place, card } = gw.vault.open<Content>(row.content);
  if (order.type !== 'send' && order.type !== 'edit') return order;
  const session = findSession(gw, place?.session);
  const located = { ...order, ...(session && locate(session, order.text)) };
  if (located.type === 'send') return { ...located, partsSent: row.partsSent };
  const message = gw.db.get<{ message: string | null }>`SELECT message FROM choices WHERE id = ${card}`?.message;
  return message ? { ...located, message } : { ...located, type: 'send', kind: 'notice' };
}

async function handOver(gw: Gateway, row: OutboxRow) {
  const untried = neverLeft.delete(row.id);
  handedOver.set(row.id, row.peer);
  if (await gw.socket.send(row.peer, { type: 'order', id: row.id, order: complete(gw, row) })) return;
  if (untried) neverLeft.add(row.id);
  handedOver.set(row.id, '');
  clearTimeout(retry);
  retry = setTimeout(() => dispatch(gw), RETRY_MS);
}

export function dispatch(gw: Gateway) {
  const heads = gw.db.all<Pick<OutboxRow, 'id' | 'peer'>>`
    SELECT id, peer FROM outbox
    WHERE seq IN (SELECT min(seq) FROM outbox WHERE message IS NULL GROUP BY lane)
      AND NOT EXISTS (SELECT 1 FROM chats WHERE channel = peer AND chats.id = chat AND held)
    ORDER BY seq`;
  for (const { id, peer } of heads) {
    if (handedOver.get(id) || !gw.socket.present.has(peer)) continue;
    const row = gw.db.get<OutboxRow>`SELECT * FROM outbox WHERE id = ${id}`;
    if (row) void handOver(gw, row);
  }
}

/** The order is settled or dropped. If its row stays, it goes out again. */
export function release(order: string) {
  handedOver.delete(order);
  neverLeft.delete(order);
}

/** A worker ignores an order that it is already carrying out. */
export function resendAll(peer: string) {
  for (const [order, holder] of handedOver) if (holder === peer) handedOver.set(order, '');
}
