// Gathers what the policy needs to know about a run.

import { mainWorkspaceOf } from '../../../../../shared/base/forks.ts';
import { may } from '../../../../../shared/config/rights.ts';
import { placeFor } from '../../../core/conversations/sessions.ts';
import { askerAt, findPerson, isPermitted } from '../../../core/people/access.ts';
import { needsSecondTap } from '../../../core/people/second-tap.ts';
import { isAsk } from '../../../core/runs/lookup.ts';
import { type Run, sendersIn } from '../../../core/runs/store.ts';
import { isSandboxOn } from '../../../core/workspaces/sandbox.ts';
import type { Gateway } from '../../../kernel/context.ts';
import type { PolicyContext } from './policy.ts';
import { grantsIn, originOfLastTask } from './store.ts';

/** Whether a guest or a viewer has sent a task in the session. Work that its agent begins by itself may be theirs. */
const hasHadGuest = (gw: Gateway, channel: string, session: string) =>
  sendersIn(gw, session).some((sender) => {
    const person = findPerson(gw, channel, sender);
    return person && !may(person, 'approve');
  });

export function policyContextOf(gw: Gateway, run: Run): PolicyContext {
  const { session, sender, origin } = run;
  const workspace = mainWorkspaceOf(run.workspace);
  const place = placeFor(gw, run);
  const taskOrigin = origin === 'agent' ? originOfLastTask(gw, session) : origin;
  const person = findPerson(gw, place.channel, sender);
  const directChats = (person?.accounts ?? []).map(({ channel, id }) => ({ channel, chat: id, sender: id }));
  return {
    workspace,
    run: run.id,
    session,
    sender,
    ownChats: place.chat.room ? [{ channel: place.channel, chat: place.chat.id, sender }] : directChats,
    typed: origin === 'typed',
    forwarded:
      (taskOrigin !== 'typed' && taskOrigin !== 'schedule') ||
      (origin === 'agent' && hasHadGuest(gw, place.channel, session)),
    inOperatorsOwnChat: !place.chat.room && may(person, 'operate', { workspace }),
    readOnly: isRunReadOnly(gw, run),
    isGuest: !may(person, 'approve'),
    needsSecondTap: needsSecondTap(gw, person, workspace),
    isSandboxOn: isSandboxOn(gw, workspace),
    grants: grantsIn(gw, workspace, session),
    now: Date.now(),
  };
}

export const isRunReadOnly = (gw: Gateway, run: Run) =>
  isAsk(run) || !isPermitted(gw, askerAt(placeFor(gw, run), run.sender), 'change', run.workspace);
