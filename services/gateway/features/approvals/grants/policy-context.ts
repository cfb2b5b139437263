// Gathers what the policy needs to know about a run.

import { mainWorkspaceOf } from '../../../../../shared/base/forks.ts';
import { placeFor } from '../../../core/conversations/sessions.ts';
import { isOperator, isReadOnly } from '../../../core/people/access.ts';
import { isAsk } from '../../../core/runs/lookup.ts';
import type { Run } from '../../../core/runs/store.ts';
import type { Gateway } from '../../../kernel/context.ts';
import type { PolicyContext } from './policy.ts';
import { grantsIn, originOfLastTask } from './store.ts';

export function policyContextOf(gw: Gateway, run: Run): PolicyContext {
  const { session, sender, origin } = run;
  const workspace = mainWorkspaceOf(run.workspace);
  const place = placeFor(gw, run);
  const taskOrigin = origin === 'agent' ? originOfLastTask(gw, session) : origin;
  return {
    workspace,
    run: run.id,
    session,
    channel: place.channel,
    chat: place.chat.id,
    sender,
    typed: origin === 'typed',
    forwarded: taskOrigin !== 'typed' && taskOrigin !== 'schedule',
    inOperatorsOwnChat: !place.chat.room && isOperator(gw, place.channel, sender),
    readOnly: isRunReadOnly(gw, run),
    grants: grantsIn(gw, workspace, session),
    now: Date.now(),
  };
}

export const isRunReadOnly = (gw: Gateway, run: Run) => isAsk(run) || isReadOnly(gw, placeFor(gw, run), run.sender);
