// Ends the grants that people's rights no longer allow, and takes back from running agents those that they may not use.

import type { Person } from '../../../../../shared/config/people.ts';
import { may } from '../../../../../shared/config/rights.ts';
import type { Grant } from '../../../../../shared/schema/grants.ts';
import { isLasting } from '../../../../../shared/schema/grants.ts';
import { placeFor } from '../../../core/conversations/sessions.ts';
import { findPerson, hasMakerLostRights } from '../../../core/people/access.ts';
import { needsSecondTap, secondApproversOf } from '../../../core/people/second-tap.ts';
import { startedTasksOf } from '../../../core/runs/store.ts';
import type { Gateway } from '../../../kernel/context.ts';
import { revokeHeldGrants } from './held.ts';
import { endGrants } from './lifecycle.ts';
import { hidesRequests } from './policy.ts';
import { allGrants, heldGrantIdsOf, sessionsHoldingGrants } from './store.ts';

/** An agent remembers an allowed host for the session, so even a guest has such a grant once a member allows one. */
const isAllowedHost = ({ term, scope }: Grant) => term === 'session' && scope === 'host';

function mayHave(gw: Gateway, person: Person | undefined, grant: Grant) {
  const { workspace, term } = grant;
  if (hidesRequests(grant) && needsSecondTap(gw, person, workspace)) return false;
  if (term === 'timed') return may(person, 'operate', { workspace });
  return may(person, isAllowedHost(grant) ? 'change' : 'approve', { workspace });
}

function mustEnd(gw: Gateway, grant: Grant) {
  const { channel, sender, workspace } = grant;
  if (!channel || !sender) return hidesRequests(grant) && Boolean(secondApproversOf(gw, workspace));
  if (isLasting(grant)) return hasMakerLostRights(gw, { channel, id: sender }, workspace);
  return !mayHave(gw, findPerson(gw, channel, sender), grant);
}

/** Revokes the grants that stay in force for others, from a session whose latest task's sender may not use them. */
function revokeBarredGrants(gw: Gateway, session: string) {
  const [task] = startedTasksOf(gw, session);
  if (!task) return;
  const sender = findPerson(gw, placeFor(gw, task).channel, task.sender);
  const heldIds = heldGrantIdsOf(gw, session);
  // Granted hooks and MCP servers run for everyone.
  const barredIds = allGrants(gw)
    .filter((grant) => heldIds.includes(grant.id) && grant.scope !== 'code' && !mayHave(gw, sender, grant))
    .map(({ id }) => id);
  revokeHeldGrants(gw, barredIds, { stopsTurn: true, session });
}

export function endGrantsOfLostRights(gw: Gateway) {
  endGrants(
    gw,
    allGrants(gw).filter((grant) => mustEnd(gw, grant)),
    'ended',
    'config',
  );
  for (const session of sessionsHoldingGrants(gw)) revokeBarredGrants(gw, session);
}
