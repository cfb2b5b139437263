// Reads and writes four tables: `choices` has a row for every decision to make, `deliveries` for each card that shows one,
// `votes` for each tap that counted, and `wrongCodes` counts wrongly typed reply codes.
import type { NewRow, Row } from '../../../../shared/schema/rows.ts';
import type { Gateway } from '../../kernel/context.ts';
import type { Place } from '../../kernel/outbox/place.ts';
import { sqlOf } from '../../kernel/store/sql.ts';
import { HISTORY_MS } from '../../kernel/time.ts';
import type { Incoming } from '../conversations/incoming.ts';

export type ChoiceRow = Row<'choices'>;
export type Delivery = Row<'deliveries'>;

export function insertChoice(gw: Gateway, row: NewRow<'choices'>) {
  sqlOf(gw).insert('choices', row);
}

export const findChoice = (gw: Gateway, id: string | undefined) => sqlOf(gw).from('choices').get`WHERE id = ${id}`;

export const openChoicesOfRun = (gw: Gateway, run: string) =>
  sqlOf(gw).from('choices').all`WHERE run = ${run} AND closedAt IS NULL ORDER BY rowid`;

/** The open choices that have a card in this chat. */
export const openChoicesIn = (gw: Gateway, { channel, chat }: Place) =>
  sqlOf(gw).from('choices').all`INDEXED BY choices_open WHERE closedAt IS NULL AND EXISTS (SELECT 1 FROM deliveries
    WHERE choice = choices.id AND deliveries.channel = ${channel} AND deliveries.chat = ${chat.id} AND ending IS NULL)`;

type OpenChoiceFilter = Partial<Record<'kind' | 'session' | 'request', string>>;

export const openChoices = (gw: Gateway, { kind, session, request }: OpenChoiceFilter) =>
  sqlOf(gw).from('choices').all`INDEXED BY choices_open WHERE closedAt IS NULL
    AND kind = coalesce(${kind}, kind) AND session IS coalesce(${session}, session)
    AND request IS coalesce(${request}, request)`;

/** Lists the channel's open choices that an agent is waiting for, and whose card has been delivered to the chat. */
export const deliveredChoicesBlockingAgents = (gw: Gateway, channel: string) =>
  sqlOf(gw).from('choices')
    .all`WHERE channel = ${channel} AND closedAt IS NULL AND run IS NOT NULL AND request IS NOT NULL
    AND (SELECT first.message FROM deliveries AS own JOIN deliveries AS first ON first.id = own.card
      WHERE own.id = choices.id) IS NOT NULL`;

export function saveExpiry(gw: Gateway, id: string, expiresAt: number) {
  sqlOf(gw).update('choices', { id }, { expiresAt });
}

export function insertDelivery(gw: Gateway, row: Delivery) {
  sqlOf(gw).insert('deliveries', row);
}

export const findDelivery = (gw: Gateway, id: string | undefined) => sqlOf(gw).from('deliveries').get`WHERE id = ${id}`;

export const deliveriesOf = (gw: Gateway, choice: string) =>
  sqlOf(gw).from('deliveries').all`WHERE choice = ${choice} ORDER BY rowid`;

/** The cards in this chat whose choices are open. */
export const openDeliveriesIn = (gw: Gateway, { channel, chat }: Place) =>
  sqlOf(gw).from('deliveries')
    .all`WHERE choice IN (SELECT id FROM choices INDEXED BY choices_open WHERE closedAt IS NULL)
    AND channel = ${channel} AND chat = ${chat.id} AND ending IS NULL`;

/** The deliveries of open choices that one chat message shows. `card` is the id of the first delivery that it showed. */
export const openDeliveriesOnCard = (gw: Gateway, card: string) =>
  sqlOf(gw).from('deliveries')
    .all`WHERE choice IN (SELECT id FROM choices INDEXED BY choices_open WHERE closedAt IS NULL)
    AND card = ${card} AND ending IS NULL`;

export function endDelivery(gw: Gateway, id: string, ending: NonNullable<Delivery['ending']>) {
  sqlOf(gw).update('deliveries', { id }, { ending });
}

/**
 * Finds the newest open card that this message could answer: one in the same conversation that accepts a typed answer
 * from the message's sender. A session's own card is in the session's thread, which may be newer than the card.
 */
export const deliveryAwaitingText = (gw: Gateway, message: Incoming, latestOfferTime: number, workspace?: string) =>
  sqlOf(gw).from('deliveries').get`JOIN choices ON choices.id = choice LEFT JOIN sessions ON sessions.id = session
    WHERE choice IN (SELECT id FROM choices INDEXED BY choices_open WHERE closedAt IS NULL AND takesText)
      AND deliveries.channel = ${message.channel} AND deliveries.chat = ${message.chat.id}
      AND recipient = ${message.sender.id} AND ending IS NULL AND offered IS NOT '[]' AND expiresAt > ${Date.now()}
      AND iif(why = 'own' AND session IS NOT NULL,
        sessions.thread IS ${message.thread} AND (sessions.thread IS NOT NULL OR NOT ownThread),
        deliveries.thread IS ${message.newThread ? undefined : message.thread})
      AND workspace IS coalesce(${workspace}, workspace) AND deliveries.createdAt <= ${latestOfferTime}
    ORDER BY deliveries.rowid DESC`;

/** Stores a vote, as the choice's latest. Returns false if the same vote had been cast before. */
export function insertVote(gw: Gateway, vote: Omit<Row<'votes'>, 'at'>) {
  const { choice, channel, voter, value } = vote;
  const wasCast = sqlOf(gw)
    .exists`SELECT 1 FROM votes WHERE choice = ${choice} AND channel = ${channel} AND voter = ${voter} AND value = ${value}`;
  sqlOf(gw).insert('votes', { ...vote, at: Date.now() }, 'REPLACE');
  return !wasCast;
}

export const votesOf = (gw: Gateway, choice: string) =>
  sqlOf(gw).from('votes').all`WHERE choice = ${choice} ORDER BY rowid`;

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

export function saveCardMessage(gw: Gateway, cardId: string, messageId: string | null) {
  sqlOf(gw).update('deliveries', { id: cardId }, { message: messageId });
}

export const wasCodeGivenTo = (gw: Gateway, { channel, sender }: Incoming, codeHash: string) =>
  sqlOf(gw)
    .exists`SELECT 1 FROM deliveries WHERE code = ${codeHash} AND channel = ${channel} AND recipient = ${sender.id}`;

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
