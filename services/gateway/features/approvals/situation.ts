// Gathers what the policy needs to know about a run.

import { mainWorkspaceOf } from '../../../../shared/base/forks.ts';
import { placeFor } from '../../core/conversations/sessions.ts';
import { isOperator, isReadOnly } from '../../core/people/access.ts';
import type { Run } from '../../core/runs/store.ts';
import { isSandboxOn } from '../../core/workspaces/sandbox.ts';
import type { Gateway } from '../../kernel/context.ts';
import type { Situation } from './policy.ts';
import { allTrusts, originOfLastTask } from './store.ts';

export function situationOf(gw: Gateway, run: Run): Situation {
  const { workspace, session, sender, origin: runOrigin } = run;
  const place = placeFor(gw, run);
  return {
    workspace: mainWorkspaceOf(workspace),
    session,
    channel: place.channel,
    chat: place.chat.id,
    sender,
    typed: runOrigin === 'typed',
    forwarded: (runOrigin === 'agent' ? (originOfLastTask(gw, session) ?? 'forward') : runOrigin) === 'forward',
    isSandboxOn: isSandboxOn(gw, mainWorkspaceOf(workspace)),
    inOperatorsOwnChat: !place.chat.room && isOperator(gw, place.channel, sender),
    readOnly: isRunReadOnly(gw, run),
    trusts: allTrusts(gw),
    now: Date.now(),
  };
}

export const isRunReadOnly = (gw: Gateway, run: Run) => isReadOnly(gw, placeFor(gw, run), run.sender);
