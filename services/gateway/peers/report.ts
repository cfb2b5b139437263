import { TERMINAL_USER } from '../../../shared/config/schema.ts';
import type { FactOf } from '../../../shared/wire/frames.ts';
import { auditSparingly } from '../audit/audit.ts';
import type { Gateway } from '../gateway.ts';
import { operatorChat } from '../intake/access.ts';
import { send } from '../outbox/outbox.ts';

/** A channel that is in trouble cannot tell its own operator, so the other channels do. */
export function receiveReport(gw: Gateway, { event, detail, alert }: FactOf<'report'>, reporter: string) {
  auditSparingly(gw, 'channel.report', { actor: reporter }, { event, detail });
  if (!alert) return;
  for (const channel of gw.access.keys()) {
    const place = operatorChat(gw, channel);
    if (channel !== reporter && place.chat.id !== TERMINAL_USER) send(gw, place, { kind: 'answer', text: alert });
  }
}
