// Messages that the operator leaves for agents outside Caraka. One is lent to a call, and goes once that has passed it on.
import { mcpTexts } from '../../../shared/texts/mcp.ts';
import type { FactOf, Reply } from '../../../shared/wire/frames.ts';
import { audit, authorOf, measure } from '../audit/audit.ts';
import type { Handler } from '../commands/command.ts';
import type { Gateway } from '../gateway.ts';
import { isReadOnly } from '../intake/access.ts';
import { subjectFor } from './messages.ts';

const MOST_WAITING = 50;
const MOST_CHARS = 8000;
const LENT_MS = 30_000;

export const leaveInInbox: Handler = (gw, message, text) => {
  const { channel, chat, sender } = message;
  const texts = mcpTexts[gw.language];
  const actor = authorOf(message);
  if (isReadOnly(gw, channel, chat.id, sender.id)) {
    audit(gw, 'command.refused', { actor }, { command: 'inbox', why: 'read-only' });
    return texts.readOnly;
  }
  if (text.length > MOST_CHARS) return texts.tooLong(MOST_CHARS);
  if (gw.db.count`SELECT count(*) FROM mcpInbox` >= MOST_WAITING) return texts.full(MOST_WAITING);
  gw.db.run`INSERT INTO mcpInbox (text, createdAt) VALUES (${gw.vault.seal(gw.scrub(text))}, ${Date.now()})`;
  audit(gw, 'mcp.left', { actor }, measure(text));
  return texts.left;
};

export function lendInbox(gw: Gateway, _fact: unknown, peer: string): Reply {
  const now = Date.now();
  gw.db.run`UPDATE mcpInbox SET lentTo = ${peer}, lentUntil = ${now + LENT_MS} WHERE lentUntil < ${now}`;
  const lent = gw.db.all<{
    text: Buffer;
    createdAt: number;
  }>`SELECT * FROM mcpInbox WHERE lentTo = ${peer} ORDER BY id`;
  return { inbox: lent.map(({ text, createdAt }) => ({ text: gw.vault.open(text), at: createdAt })) };
}

export function settleInbox(gw: Gateway, { origin, heard }: FactOf<'mcp.done'>, peer: string) {
  if (!heard) return void gw.db.run`UPDATE mcpInbox SET lentTo = NULL, lentUntil = 0 WHERE lentTo = ${peer}`;
  const count = gw.db.run`DELETE FROM mcpInbox WHERE lentTo = ${peer}`;
  if (count) audit(gw, 'mcp.read', subjectFor(gw, origin), { count });
}
