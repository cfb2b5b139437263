// Reads and writes the `outbox` table, which has one row for each order that has no result yet. The row of a sent chat
// message may stay longer, in case the platform later reports it as undelivered.

import * as z from 'zod/v4';
import { newId } from '../../../../shared/base/ids.ts';
import type { Row } from '../../../../shared/schema/rows.ts';
import type { Order, OrderOf } from '../../../../shared/wire/messages.ts';
import { AnyOrder } from '../../../../shared/wire/messages.ts';
import type { Gateway } from '../context.ts';
import { replacePathsWithBlobIds } from '../store/blob-ids.ts';
import { seal, sealedAs, unseal } from '../store/sealed.ts';
import { sqlOf } from '../store/sql.ts';
import { DAY } from '../time.ts';
import { Place } from './place.ts';

/** Data that is stored with an order, for the handler of its result. The peer never sees it. */
const OrderContext = z.object({
  place: Place.optional(),
  run: z.string().optional(),
  /** If the order sends or edits a card, the id of the choice that first showed that card. */
  card: z.string().optional(),
  /** Any other data that the result's handler needs. The handler parses it. */
  memo: z.unknown().optional(),
});
export type OrderContext = z.infer<typeof OrderContext>;

/** An order, together with the data that the handler of its result needs. */
export type OutboxEntry<Type extends Order['type'] = Order['type']> = OrderContext & { order: OrderOf<Type> };

/** Upgrades a stored entry from format version 1, in which the `memo` field was called `message`. */
const renameMessageToMemo = (oldEntry: unknown) => {
  const { message, ...otherFields } = z.looseObject({ message: z.unknown().optional() }).parse(oldEntry);
  return { ...otherFields, memo: message };
};

const SealedEntry = sealedAs<OutboxEntry>(
  OrderContext.extend({ order: AnyOrder }),
  renameMessageToMemo,
  replacePathsWithBlobIds,
);

export type OutboxRow = Row<'outbox'>;

export interface Routing {
  /** Orders in one lane go one at a time, oldest first. Without a lane, an order waits for no other. */
  lane?: string;
  /** If set, the order is only for the peer's process that has this boot id, and is dropped if the peer restarts. */
  boot?: string;
  /** The chat that the order is for. The order waits in the outbox while the platform refuses messages to that chat. */
  chat?: string;
}

export function insertOrder(gw: Gateway, peer: string, entry: OutboxEntry, { lane, boot, chat }: Routing) {
  const id = newId();
  // Callers may pass a whole chat message as the place. Parsing drops its other fields, so that they are not stored.
  const sealedEntry = seal(gw, SealedEntry, { ...entry, place: entry.place && Place.parse(entry.place) });
  sqlOf(gw).insert('outbox', { id, peer, lane: lane ?? id, boot, chat, content: sealedEntry, createdAt: Date.now() });
  return id;
}

export const unsealEntry = (gw: Gateway, row: OutboxRow) => unseal(gw, SealedEntry, row.content);

export const findOpenOrder = (gw: Gateway, peer: string, id: string) =>
  sqlOf(gw).from('outbox').get`WHERE id = ${id} AND peer = ${peer} AND message IS NULL`;

/** Finds the order that sent this chat message, if its row is still in the outbox. */
export const findSentOrder = (gw: Gateway, peer: string, messageId: string) =>
  sqlOf(gw).from('outbox').get`WHERE peer = ${peer} AND message = ${messageId}`;

const LaneHead = z.object({ id: z.string(), peer: z.string(), chat: z.string().nullable(), createdAt: z.number() });

/** The oldest order of each lane, without its content. */
export const oldestOrderOfEachLane = (gw: Gateway) =>
  sqlOf(gw).select(LaneHead).all`SELECT id, peer, chat, createdAt FROM outbox
    WHERE seq IN (SELECT min(seq) FROM outbox WHERE message IS NULL GROUP BY lane) ORDER BY seq`;

export const isLaneBusy = (gw: Gateway, lane: string) =>
  sqlOf(gw).exists`SELECT 1 FROM outbox WHERE lane = ${lane} AND message IS NULL`;

export const countOrdersForChat = (gw: Gateway, chat: string) =>
  sqlOf(gw).count`SELECT count(*) FROM outbox WHERE message IS NULL AND chat = ${chat}`;

export const openOrdersFor = (gw: Gateway, peer: string) =>
  sqlOf(gw).from('outbox').all`WHERE peer = ${peer} AND message IS NULL ORDER BY seq`;

export const ordersForOtherBoots = (gw: Gateway, peer: string, boot: string | undefined) =>
  sqlOf(gw).from('outbox').all`WHERE peer = ${peer} AND boot != ${boot}`;

export const allSealedOrders = (gw: Gateway) => sqlOf(gw).from('outbox').all``.map(({ content }) => content);

export function deleteOrder(gw: Gateway, peer: string, id: string) {
  sqlOf(gw).run`DELETE FROM outbox WHERE id = ${id} AND peer = ${peer}`;
}

/** Deletes the orders that wait behind the lane's oldest, which is spared because the peer may already have it. */
export function deleteWaitingOrders(gw: Gateway, lane: string) {
  sqlOf(gw).run`DELETE FROM outbox WHERE lane = ${lane} AND message IS NULL
    AND seq > (SELECT min(seq) FROM outbox WHERE lane = ${lane} AND message IS NULL)`;
}

/** The lane's orders that are not settled yet. */
export const openOrdersInLane = (gw: Gateway, lane: string) =>
  sqlOf(gw).from('outbox').all`WHERE lane = ${lane} AND message IS NULL`;

/**
 * Schedules another attempt at an order. If `entry` is given, it replaces the order's content and sending starts over.
 * Otherwise a long message resumes at its first unsent part.
 */
export function retryOrder(gw: Gateway, row: OutboxRow, entry?: OutboxEntry) {
  const columnsForFreshStart = entry && { content: seal(gw, SealedEntry, entry), partsSent: 0 };
  sqlOf(gw).update('outbox', { id: row.id }, { attempt: row.attempt + 1, message: null, ...columnsForFreshStart });
}

/** Marks an order as sent by storing its chat message's id. The row is kept, so that a bounce can send it again. */
export function markOrderSent(gw: Gateway, id: string, messageId: string) {
  sqlOf(gw).update('outbox', { id }, { message: messageId });
}

export function savePartsSent(gw: Gateway, peer: string, id: string, partsSent: number) {
  sqlOf(gw).update('outbox', { id, peer }, { partsSent });
}

export function pruneSentOrders(gw: Gateway) {
  sqlOf(gw).run`DELETE FROM outbox WHERE message IS NOT NULL AND createdAt < ${Date.now() - DAY}`;
}
