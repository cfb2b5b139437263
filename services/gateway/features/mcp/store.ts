// `mcpMailbox` has the messages that the operator left for agents outside Caraka.

import type { Gateway } from '../../kernel/context.ts';
import { SealedText, seal, unseal } from '../../kernel/store/sealed.ts';
import { sqlOf } from '../../kernel/store/sql.ts';

export const countMail = (gw: Gateway) => sqlOf(gw).count`SELECT count(*) FROM mcpMailbox`;

export function insertMail(gw: Gateway, text: string) {
  sqlOf(gw).insert('mcpMailbox', { text: seal(gw, SealedText, text), createdAt: Date.now() });
}

/** Lends a tool call every message that no other call has, and returns all of its messages, oldest first. */
export function lendMail(gw: Gateway, peer: string, until: number) {
  const sql = sqlOf(gw);
  sql.run`UPDATE mcpMailbox SET lentTo = ${peer}, lentUntil = ${until} WHERE lentUntil < ${Date.now()}`;
  const lent = sql.from('mcpMailbox').all`WHERE lentTo = ${peer} ORDER BY id`;
  return lent.map(({ text, createdAt }) => ({ text: unseal(gw, SealedText, text), at: createdAt }));
}

export function returnMail(gw: Gateway, peer: string) {
  sqlOf(gw).update('mcpMailbox', { lentTo: peer }, { lentTo: null, lentUntil: 0 });
}

/** Deletes the messages that were lent to a tool call, and returns how many there were. */
export const deleteLentMail = (gw: Gateway, peer: string) =>
  sqlOf(gw).run`DELETE FROM mcpMailbox WHERE lentTo = ${peer}`;

/** The choice for the question that this tool call asked, whether open or closed. */
export const questionOf = (gw: Gateway, peer: string) =>
  sqlOf(gw).from('choices').get`WHERE kind = 'mcp' AND request = ${peer}`;
