// The consents that are in force: who agreed that an agent may act without asking, and in which session.
import { audit } from '../audit/audit.ts';
import type { Gateway } from '../gateway.ts';
import { orderRunner } from '../outbox/outbox.ts';
import { openRunsIn } from '../runs/runs.ts';

export interface Consent {
  session: string;
  sender: string;
  agent: string;
  channel: string;
  chat: string;
  workspace: string;
  closedAt: number | null;
}

export const allConsents = (gw: Gateway) =>
  gw.db.all<Consent>`SELECT session, consents.sender, consents.agent, channel, chat, workspace, closedAt
    FROM consents JOIN sessions ON sessions.id = session`;

/** An agent that does not ask may be at work, or have left work running, so it is ended too. */
export function endConsents(gw: Gateway, consents: Consent[], actor: string) {
  for (const { session, sender, agent, workspace } of consents) {
    gw.db.run`DELETE FROM consents WHERE session = ${session} AND sender = ${sender} AND agent = ${agent}`;
    audit(gw, 'consent.ended', { actor, session }, { workspace, agent });
  }
  for (const workspace of new Set(consents.map((consent) => consent.workspace))) {
    const running = openRunsIn(gw, workspace).filter(({ state }) => state === 'running');
    const reliesOnConsent = running.some((run) =>
      consents.some(({ session, agent }) => session === run.session && agent === run.agent),
    );
    if (reliesOnConsent || !running.length) orderRunner(gw, { type: 'agent.end', workspace });
  }
}
