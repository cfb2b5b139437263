// Reads and writes two tables. `pendingMessages` holds the messages that must wait. `messageHashes` holds a hash of
// each message's text, to detect edits that change nothing.

import * as z from 'zod/v4';
import { sha256 } from '../../../../shared/base/ids.ts';
import type { Row } from '../../../../shared/schema/rows.ts';
import { Incoming } from '../../core/conversations/incoming.ts';
import type { Gateway } from '../../kernel/context.ts';
import type { Place } from '../../kernel/outbox/place.ts';
import { seal, sealedAs, unseal } from '../../kernel/store/sealed.ts';
import { sqlOf } from '../../kernel/store/sql.ts';
import { REDELIVERY_MS } from '../../kernel/time.ts';

export type PendingMessage = Row<'pendingMessages'>;

const MessagePieces = z.tuple([Incoming], Incoming);
export type MessagePieces = z.infer<typeof MessagePieces>;
const SealedMessagePieces = sealedAs(MessagePieces);

/** The sender's pending messages, oldest first. */
export const pendingMessagesOfSender = (gw: Gateway, { channel, sender }: Incoming) =>
  sqlOf(gw).from('pendingMessages').all`WHERE channel = ${channel} AND sender = ${sender.id} ORDER BY seq`;

export const allPendingMessages = (gw: Gateway) => sqlOf(gw).from('pendingMessages').all``;

export const findPendingMessage = (gw: Gateway, seq: number) =>
  sqlOf(gw).from('pendingMessages').get`WHERE seq = ${seq}`;

/** Lists the pending messages that wait only for the rest of an album or a split paste, and not for the rate limit. */
export const messagesAwaitingPieces = (gw: Gateway) => sqlOf(gw).from('pendingMessages').all`WHERE openUntil = dueAt`;

export const countPendingMessages = (gw: Gateway, { channel, chat }: Place) =>
  sqlOf(gw).count`SELECT count(*) FROM pendingMessages WHERE channel = ${channel} AND chat = ${chat.id}`;

export const piecesOf = (gw: Gateway, pending: PendingMessage) => unseal(gw, SealedMessagePieces, pending.pieces);

/** A pending message accepts further pieces until `openUntil`, and is handled at `dueAt`. */
export type PendingDeadlines = Pick<PendingMessage, 'openUntil' | 'dueAt'>;

/** Stores a message that must wait. Returns its sequence number, `seq`. */
export function insertPendingMessage(gw: Gateway, message: Incoming, deadlines: PendingDeadlines) {
  const senderColumns = { channel: message.channel, chat: message.chat.id, sender: message.sender.id };
  return sqlOf(gw).insert('pendingMessages', {
    ...senderColumns,
    pieces: seal(gw, SealedMessagePieces, [message]),
    ...deadlines,
  });
}

export function savePieces(gw: Gateway, seq: number, pieces: MessagePieces) {
  sqlOf(gw).update('pendingMessages', { seq }, { pieces: seal(gw, SealedMessagePieces, pieces) });
}

export function savePendingDeadlines(gw: Gateway, seq: number, deadlines: PendingDeadlines) {
  sqlOf(gw).update('pendingMessages', { seq }, deadlines);
}

export function shiftPendingDeadlines(gw: Gateway, shiftMs: number) {
  sqlOf(gw).run`UPDATE pendingMessages SET dueAt = dueAt + ${shiftMs}, openUntil = openUntil + ${shiftMs}`;
}

export function deletePendingMessage(gw: Gateway, seq: number) {
  sqlOf(gw).run`DELETE FROM pendingMessages WHERE seq = ${seq}`;
}

/** Records a hash of the message's text, and returns whether that text is new. */
export function recordTextHash(gw: Gateway, { channel, chat, message, text }: Incoming) {
  const changedRows = sqlOf(gw).run`INSERT INTO messageHashes (channel, chat, message, hash, at)
    VALUES (${channel}, ${chat.id}, ${message}, ${sha256(text)}, ${Date.now()})
    ON CONFLICT DO UPDATE SET hash = excluded.hash WHERE hash != excluded.hash`;
  return changedRows > 0;
}

export function pruneMessageHashes(gw: Gateway) {
  sqlOf(gw).run`DELETE FROM messageHashes WHERE at < ${Date.now() - REDELIVERY_MS}`;
}
