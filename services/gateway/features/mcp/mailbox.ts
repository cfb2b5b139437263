// Messages that the operator leaves for agents outside Caraka. A message is reserved for the MCP tool call that reads
// it, and is deleted once the call confirms that its client received it.

import type { RequestOf } from '../../../../shared/wire/messages.ts';
import type { Command } from '../../core/conversations/command.ts';
import { authorOf } from '../../core/conversations/incoming.ts';
import { isPermitted } from '../../core/people/access.ts';
import { audit, lengthAndHash } from '../../kernel/audit/audit.ts';
import type { Gateway } from '../../kernel/context.ts';
import { auditSubjectOfClient } from './messages.ts';
import { countMail, deleteReservedMail, insertMail, releaseMail, reserveMail } from './store.ts';
import { mcpTexts } from './texts.ts';

const MAX_MAILBOX_MESSAGES = 50;
const MAX_MESSAGE_CHARS = 8000;
/** How long messages stay reserved for the MCP tool call that read them. After that, another call can read them. */
const RESERVATION_MS = 30_000;

export const inboxCommand: Command = {
  name: 'inbox',
  argument: '<text>',
  about: { en: 'Leave a message for the agent in your editor', id: 'Titipkan pesan untuk agen di editor Anda' },
  needs: 'administer',
  run(gw, message, text) {
    const texts = mcpTexts[gw.language];
    const actor = authorOf(message);
    if (!isPermitted(gw, message, 'change')) {
      audit(gw, 'command.refused', { actor }, { command: 'inbox', why: 'read-only' });
      return texts.readOnly;
    }
    if (text.length > MAX_MESSAGE_CHARS) return texts.tooLong(MAX_MESSAGE_CHARS);
    if (countMail(gw) >= MAX_MAILBOX_MESSAGES) return texts.full(MAX_MAILBOX_MESSAGES);
    insertMail(gw, gw.scrub(text));
    audit(gw, 'mcp.left', { actor }, lengthAndHash(text));
    return texts.left;
  },
};

export const reserveMailForCall = (gw: Gateway, peer: string) => ({
  messages: reserveMail(gw, peer, Date.now() + RESERVATION_MS),
});

export function endMailReservation(
  gw: Gateway,
  { origin: clientDescription, heard: wasReceived }: RequestOf<'mcp.done'>,
  peer: string,
) {
  if (!wasReceived) return releaseMail(gw, peer);
  const deletedCount = deleteReservedMail(gw, peer);
  if (deletedCount) audit(gw, 'mcp.read', auditSubjectOfClient(gw, clientDescription), { count: deletedCount });
}
