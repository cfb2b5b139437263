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
