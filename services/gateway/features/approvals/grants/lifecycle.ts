// Makes and ends grants. policy.ts says what they cover.

import { actorOf } from '../../../../../shared/base/actor.ts';
import { mainWorkspaceOf } from '../../../../../shared/base/forks.ts';
import { newId } from '../../../../../shared/base/ids.ts';
import type { Coverage, Grant } from '../../../../../shared/schema/grants.ts';
import { isLasting } from '../../../../../shared/schema/grants.ts';
import { placeFor } from '../../../core/conversations/sessions.ts';
import type { Session } from '../../../core/conversations/store.ts';
import { isOwnChat } from '../../../core/people/access.ts';
import type { Run } from '../../../core/runs/store.ts';
import { runningRuns } from '../../../core/runs/store.ts';
import { switchSandbox } from '../../../core/workspaces/sandbox.ts';
import { findWorkspace, mayUse } from '../../../core/workspaces/workspaces.ts';
import { audit } from '../../../kernel/audit/audit.ts';
import type { Gateway } from '../../../kernel/context.ts';
import type { Place } from '../../../kernel/outbox/place.ts';
import { clearTimer } from '../../../kernel/timers/store.ts';
import { setTimer } from '../../../kernel/timers/timers.ts';
import { endAgentIfRevoked, endIdleAgentsRunningCode, revokeHeldGrants } from './held.ts';
import {
  allGrants,
  allHeldGrantIds,
  deleteGrant,
  grantsIn,
  grantsOfSession,
  insertGrant,
  pruneEndedConfigGrants,
} from './store.ts';

/**
 * Schedules a new policy check of the run's undecided requests, right after the current transaction. The check is a
 * stored timer, so that it survives a crash.
 */
export function scheduleReview(gw: Gateway, run: string) {
  setTimer(gw, 'review', run, Date.now());
}

export function scheduleReviewsIn(gw: Gateway, slug: string) {
  for (const run of runningRuns(gw)) if (mainWorkspaceOf(run.workspace) === slug) scheduleReview(gw, run.id);
}

/** The columns that say who made a grant, and where. */
export const grantCreatorColumns = (sender: string, { channel, chat, thread }: Place) => ({
  channel,
  chat: chat.id,
  room: Number(chat.room),
  thread,
  sender,
});

export function addGrant(gw: Gateway, fields: Omit<Grant, 'id' | 'isSuspended'>): Grant {
  const grant = { id: newId(), ...fields };
  const { id, workspace, term, scope, value, label, channel, sender = null, session, run } = grant;
  insertGrant(gw, grant);
  scheduleReviewsIn(gw, workspace);
  // Consent is audited as `run.consented`, by the code that asks for it.
  if (scope === 'consent') return grant;
  const actor = channel ? actorOf(channel, sender) : 'terminal';
  const detail = { trust: id, workspace, term, scope, minutes: grant.minutes ?? undefined };
  audit(gw, 'trust.opened', { actor, session, run }, { ...detail, grant: label ?? (value || undefined) });
  return grant;
}

/** Makes the grant that a run's sender picked on a card, or returns the same grant if it already exists. */
export function grantFromCard(gw: Gateway, run: Run, term: 'task' | 'session' | 'lasting', coverage: Coverage) {
  const workspace = mainWorkspaceOf(run.workspace);
  const fieldsByTerm = {
    task: { session: run.session, run: run.id },
    session: { session: run.session },
    lasting: { path: findWorkspace(gw, workspace)?.path },
  };
  const fields = { workspace, term, ...coverage, ...fieldsByTerm[term] };
  const isSameGrant = (grant: Grant) =>
    grant.term === term &&
    grant.scope === coverage.scope &&
    grant.value === coverage.value &&
    grant.sender === run.sender &&
    (grant.run ?? run.id) === run.id;
  const sameGrant = grantsIn(gw, workspace, run.session).find(isSameGrant);
  return sameGrant ?? addGrant(gw, { ...fields, ...grantCreatorColumns(run.sender, placeFor(gw, run)) });
}

type GrantEndReason = 'ended' | 'locked' | 'expired' | 'replaced' | 'restart' | 'finished' | 'moved' | 'tripped';

export function endGrants(gw: Gateway, grants: Grant[], why: GrantEndReason, actor = 'caraka') {
  for (const grant of grants) {
    const { id, workspace, scope, value, session } = grant;
    if (scope === 'sandbox') {
      switchSandbox(gw, workspace, false, actor);
      continue;
    }
    deleteGrant(gw, grant);
    clearTimer(gw, 'grant', id);
    clearTimer(gw, 'grant.endsSoon', id);
    if (scope === 'consent') audit(gw, 'consent.ended', { actor, session }, { workspace, agent: value });
    else {
      const detail = { trust: id, workspace, why, scope, grant: grant.label ?? (value || undefined) };
      audit(gw, 'trust.closed', { actor, session }, detail);
    }
  }
  const ids = grants.map(({ id }) => id);
  // If the tripwire ended the grants, do not stop the turn here: the runner already stops it and tells the user. Nor
  // stop it when a new grant of hooks and MCP servers replaces the old one: the turn runs only code that was granted.
  const stopsTurn = why !== 'tripped' && !grants.every(({ scope }) => scope === 'code' && why === 'replaced');
  if (ids.length) revokeHeldGrants(gw, ids, { stopsTurn });
  endIdleAgentsRunningCode(gw, grants);
}

export function endGrantsOfRun(gw: Gateway, run: Run) {
  const grants = grantsOfSession(gw, run.session).filter((grant) => grant.run === run.id);
  endGrants(gw, grants, 'finished');
  endAgentIfRevoked(gw, run.workspace);
}

export function endGrantsIfSessionClosed(gw: Gateway, session: Session) {
  if (session.closedAt) endGrants(gw, grantsOfSession(gw, session.id), 'finished');
}

/**
 * Whether the grant is limited to this room, or to the direct chats of this chat's owner. A lasting grant never is: it
 * applies to its whole workspace.
 */
export function belongsToChat(gw: Gateway, grant: Grant, place: Place) {
  const { channel, chat } = grant;
  return !isLasting(grant) && Boolean(channel && chat && isOwnChat(gw, place, { channel, chat }));
}

/** Ends a room's grants in the workspaces that it may no longer use. */
export function endRoomGrantsInLostWorkspaces(gw: Gateway, room: Place, actor: string) {
  const grants = allGrants(gw).filter((grant) => belongsToChat(gw, grant, room) && !mayUse(gw, room, grant.workspace));
  endGrants(gw, grants, 'ended', actor);
}

/**
 * Applies an edit of the config. A lasting grant ends if its workspace is gone or has another folder, and a grant that
 * was removed from the config is taken back from the agents that hold it.
 */
export function syncGrantsWithConfig(gw: Gateway) {
  const hasWorkspaceMoved = ({ path, workspace }: Grant) => path && path !== findWorkspace(gw, workspace)?.path;
  endGrants(gw, allGrants(gw).filter(hasWorkspaceMoved), 'moved', 'config');
  pruneEndedConfigGrants(gw);
  const currentIds = new Set(allGrants(gw).map(({ id }) => id));
  const removedIds = allHeldGrantIds(gw).filter((id) => !currentIds.has(id));
  revokeHeldGrants(gw, removedIds, { stopsTurn: true });
}
