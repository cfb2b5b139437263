// What a session knows of its agent.

import { mainOf } from '../../../shared/forks.ts';
import { runTexts } from '../../../shared/texts/runs.ts';
import type { FactOf } from '../../../shared/wire/frames.ts';
import type { SessionInfo } from '../../../shared/wire/runner.ts';
import { audit } from '../audit/audit.ts';
import type { Gateway } from '../gateway.ts';
import { forgetSession } from '../memory/known.ts';
import { notify } from '../outbox/outbox.ts';
import { findWorkspace } from './find.ts';
import { findSession, placeOf, type Session } from './sessions.ts';

export const agentOf = (gw: Gateway, session: Pick<Session, 'agent' | 'workspace'>) =>
  session.agent ?? findWorkspace(gw, mainOf(session.workspace))?.agent ?? 'unknown';

export const infoOf = (session: Session): SessionInfo => JSON.parse(session.info);

export function noteInfo(gw: Gateway, session: Session, info: SessionInfo) {
  const merged = JSON.stringify({ ...infoOf(session), ...JSON.parse(JSON.stringify(info)) });
  gw.db.run`UPDATE sessions SET info = ${merged} WHERE id = ${session.id}`;
}

/** What the session's agent offers. Before its first turn, what the same agent offered last in this workspace. */
export function offersOf(gw: Gateway, session: Pick<Session, 'agent' | 'workspace'> & { id?: string }): SessionInfo {
  const agent = agentOf(gw, session);
  const known =
    gw.db
      .get<Session>`SELECT * FROM sessions WHERE id = ${session.id} AND agentSessionOf = ${agent} AND info != '{}'` ??
    gw.db.get<Session>`SELECT * FROM sessions
      WHERE workspace = ${session.workspace} AND agentSessionOf = ${agent} AND info != '{}' ORDER BY usedAt DESC LIMIT 1`;
  const { commands, model, mode } = known ? infoOf(known) : ({} as SessionInfo);
  return { commands, model, mode };
}

export function noteAgentSession(gw: Gateway, fact: FactOf<'session.opened'>) {
  const session = findSession(gw, fact.session);
  if (!session) return;
  const running = gw.db.get<{
    agent: string;
  }>`SELECT agent FROM runs WHERE session = ${session.id} AND startedAt ORDER BY startedAt DESC LIMIT 1`;
  gw.db
    .run`UPDATE sessions SET agentSession = ${fact.agentSession}, agentSessionOf = ${running?.agent}, info = '{}' WHERE id = ${session.id}`;
  if (!fact.lost) return;
  forgetSession(gw, session.id);
  audit(gw, 'session.lost', { session: session.id });
  notify(gw, placeOf(session), runTexts[gw.language].freshStart);
}
