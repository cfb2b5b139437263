import { mainOf } from '../../../shared/forks.ts';
import type { Gateway } from '../gateway.ts';
import { isOperator, isReadOnly } from '../intake/access.ts';
import type { Run } from '../runs/runs.ts';
import { sessionById } from '../sessions/sessions.ts';
import type { Standing, Trust } from './policy.ts';

/** Gathers what the policy needs to know about a run. */
export function standingOf(gw: Gateway, { workspace, session, sender, origin }: Run): Standing {
  const { channel, chat, room } = sessionById(gw, session);
  return {
    workspace: mainOf(workspace),
    session,
    channel,
    chat,
    sender,
    typed: origin === 'typed',
    inOperatorsOwnChat: !room && isOperator(gw, channel, sender),
    readOnly: isReadOnly(gw, channel, chat, sender),
    trusts: gw.db.all<Trust>`SELECT * FROM trust`,
    now: Date.now(),
  };
}

/** Whether the agent has edited that workspace, or a fork of it, without asking. */
export const wasCaught = (gw: Gateway, workspace: string, agent: string) =>
  Boolean(gw.db.get`SELECT 1 FROM caught WHERE workspace = ${mainOf(workspace)} AND agent = ${agent}`);

/** Whether the run's sender has agreed that the agent may act without asking in its session. */
export const hasConsent = (gw: Gateway, run: Run, agent: string) =>
  Boolean(
    gw.db.get`SELECT 1 FROM consents WHERE session = ${run.session} AND sender = ${run.sender} AND agent = ${agent}`,
  ) && !standingOf(gw, run).readOnly;
