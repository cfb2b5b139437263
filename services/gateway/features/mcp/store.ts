// Reads and writes `mcpMailbox`, the table of messages that the operator left for agents outside Caraka.

import type { Gateway } from '../../kernel/context.ts';
import { SealedText, seal, unseal } from '../../kernel/store/sealed.ts';
import { sqlOf } from '../../kernel/store/sql.ts';

export const countMail = (gw: Gateway) => sqlOf(gw).count`SELECT count(*) FROM mcpMailbox`;

export function insertMail(gw: Gateway, text: string) {
  sqlOf(gw).insert('mcpMailbox', { text: seal(gw, SealedText, text), createdAt: Date.now() });
}

/**
 * Reserves all unreserved messages for one MCP tool call. Each call connects as a peer of its own, so `peer` identifies
 * the call. Returns every message reserved for it, oldest first.
 */
export function reserveMail(gw: Gateway, peer: string, reservedUntil: number) {
  const sql = sqlOf(gw);
  sql.run`UPDATE mcpMailbox SET lentTo = ${peer}, lentUntil = ${reservedUntil} WHERE lentUntil < ${Date.now()}`;
  const reservedRows = sql.from('mcpMailbox').all`WHERE lentTo = ${peer} ORDER BY id`;
  return reservedRows.map(({ text, createdAt }) => ({ text: unseal(gw, SealedText, text), at: createdAt }));
}

export function releaseMail(gw: Gateway, peer: string) {
  sqlOf(gw).update('mcpMailbox', { lentTo: peer }, { lentTo: null, lentUntil: 0 });
}

/** Deletes the messages that are reserved for an MCP tool call, and returns how many there were. */
export const deleteReservedMail = (gw: Gateway, peer: string) =>
  sqlOf(gw).run`DELETE FROM mcpMailbox WHERE lentTo = ${peer}`;

/** Finds the question that an MCP tool call asked, as a row of `choices`, whether it is open or closed. */
export const questionOfToolCall = (gw: Gateway, peer: string) =>
  sqlOf(gw).from('choices').get`WHERE kind = 'mcp' AND request = ${peer}`;
