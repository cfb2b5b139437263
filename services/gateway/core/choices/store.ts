// Reads and writes two tables: `choices` has a row for every card, and `wrongCodes` counts wrongly typed reply codes.
import type { NewRow, Row } from '../../../../shared/schema/rows.ts';
import type { Gateway } from '../../kernel/context.ts';
import type { Place } from '../../kernel/outbox/place.ts';
import { sqlOf } from '../../kernel/store/sql.ts';
import { HISTORY_MS } from '../../kernel/time.ts';
import type { Incoming } from '../conversations/incoming.ts';

export type ChoiceRow = Row<'choices'>;

export function insertChoice(gw: Gateway, row: NewRow<'choices'>) {
  sqlOf(gw).insert('choices', row);
}

export const findChoice = (gw: Gateway, id: string | undefined) => sqlOf(gw).from('choices').get`WHERE id = ${id}`;

export const openChoicesOfRun = (gw: Gateway, run: string) =>
  sqlOf(gw).from('choices').all`WHERE run = ${run} AND closedAt IS NULL ORDER BY rowid`;

export const openChoicesIn = (gw: Gateway, { channel, chat }: Place) =>
  sqlOf(gw).from('choices').all`WHERE channel = ${channel} AND chat = ${chat.id} AND closedAt IS NULL`;

type OpenChoiceFilter = Partial<Record<'kind' | 'session' | 'request' | 'card', string>>;

export const openChoices = (gw: Gateway, { kind, session, request, card }: OpenChoiceFilter) =>
  sqlOf(gw).from('choices').all`INDEXED BY choices_open WHERE closedAt IS NULL
    AND kind = coalesce(${kind}, kind) AND session IS coalesce(${session}, session)
    AND request IS coalesce(${request}, request) AND card = coalesce(${card}, card)`;

/** Lists the channel's open choices that an agent is waiting for, and whose card has been delivered to the chat. */
export const deliveredChoicesBlockingAgents = (gw: Gateway, channel: string) =>
  sqlOf(gw).from('choices')
    .all`WHERE channel = ${channel} AND closedAt IS NULL AND run IS NOT NULL AND request IS NOT NULL
    AND (SELECT message FROM choices AS first WHERE first.id = choices.card) IS NOT NULL`;

/**
 * Finds the newest open choice that this message could answer: one in the same conversation that accepts a typed answer
 * from the message's sender.
 */
export const choiceAwaitingText = (gw: Gateway, message: Incoming, latestOfferTime: number, workspace?: string) =>
  sqlOf(gw).from('choices').get`JOIN sessions ON sessions.id = session
    WHERE choices.channel = ${message.channel} AND choices.chat = ${message.chat.id} AND choices.closedAt IS NULL
      AND takesText AND principal = ${message.sender.id} AND expiresAt > ${Date.now()}
      AND sessions.thread IS ${message.thread} AND (sessions.thread IS NOT NULL OR NOT ownThread)
      AND workspace = coalesce(${workspace}, workspace) AND choices.createdAt <= ${latestOfferTime}
    ORDER BY choices.rowid DESC`;

/**
 * Closes a choice in one UPDATE, so that only one caller can succeed. Returns false if it was closed already, or if a
 * decision comes after its expiry.
 */
export function closeChoiceRow(gw: Gateway, id: string, outcome: string, decidedBy?: string) {
  const now = Date.now();
  const changedRowCount = sqlOf(gw)
    .run`UPDATE choices SET closedAt = ${now}, outcome = ${outcome}, decidedBy = ${decidedBy}, payload = NULL
    WHERE id = ${id} AND closedAt IS NULL AND (${decidedBy} IS NULL OR expiresAt > ${now})`;
  return changedRowCount > 0;
}

export function saveCardMessage(gw: Gateway, cardId: string, messageId: string) {
  sqlOf(gw).update('choices', { id: cardId }, { message: messageId });
}

export const wrongCodeCount = (gw: Gateway, scope: string) =>
  sqlOf(gw).count`SELECT count FROM wrongCodes WHERE scope = ${scope}`;

export function recordWrongCode(gw: Gateway, scope: string) {
  sqlOf(gw).run`INSERT INTO wrongCodes (scope, count) VALUES (${scope}, 1) ON CONFLICT DO UPDATE SET count = count + 1`;
}

export function pruneChoices(gw: Gateway) {
  const sql = sqlOf(gw);
  sql.run`DELETE FROM choices WHERE closedAt < ${Date.now() - HISTORY_MS}`;
  sql.run`DELETE FROM wrongCodes WHERE scope NOT IN (SELECT id FROM sessions) AND scope NOT IN (SELECT id FROM choices)`;
}
