// An agent holds some grants itself, and uses them without asking again: a bypass, consent, the folders that its sandbox
// may read, and each host that it was once allowed. The only way to take one back is to end the agent's process.

import type { Grant } from '../../../../../shared/schema/grants.ts';
import { notify } from '../../../core/conversations/messages.ts';
import { placeFor } from '../../../core/conversations/sessions.ts';
import { stopRun } from '../../../core/runs/end.ts';
import { isRunning } from '../../../core/runs/lookup.ts';
import type { Run } from '../../../core/runs/store.ts';
import { openRunsIn } from '../../../core/runs/store.ts';
import type { Gateway } from '../../../kernel/context.ts';
import { orderRunner } from '../../../kernel/outbox/orders.ts';
import { deleteHeldGrants, heldGrantIdsOf, holdsRevokedGrant, markHeldGrantsRevoked } from './store.ts';
import { grantTexts } from './texts.ts';

export const runningRunsIn = (gw: Gateway, workspace: string) => openRunsIn(gw, workspace).filter(isRunning);

export function endAgent(gw: Gateway, workspace: string) {
  orderRunner(gw, { type: 'agent.end', workspace });
  deleteHeldGrants(gw, workspace);
}

/** Ends the workspace's agent if it holds a revoked grant and no turn is running. */
export function endAgentIfRevoked(gw: Gateway, workspace: string) {
  if (holdsRevokedGrant(gw, workspace) && !runningRunsIn(gw, workspace).length) endAgent(gw, workspace);
}

/**
 * Revokes grants that running agents remember, which requires ending those agents. With `stopsTurn`, a running turn
 * whose session holds such a grant is stopped now. Otherwise the agent is ended after its turn. With `session`, only
 * that session loses them.
 */
export function revokeHeldGrants(
  gw: Gateway,
  ids: string[],
  { stopsTurn, session: onlySession }: { stopsTurn: boolean; session?: string },
) {
  const heldGrantRows = markHeldGrantsRevoked(gw, ids, onlySession);
  const holdsGrantToRevoke = (run: Run) => heldGrantRows.some(({ session }) => session === run.session);
  for (const workspace of new Set(heldGrantRows.map((row) => row.workspace))) {
    const runToStop = stopsTurn && runningRunsIn(gw, workspace).find(holdsGrantToRevoke);
    if (runToStop) {
      notify(gw, placeFor(gw, runToStop), grantTexts[gw.language].turnStopped);
      // Marking a run as stopping takes back the orders for it that are still on their way to a joined machine.
      for (const run of runningRunsIn(gw, workspace)) if (run.machine) stopRun(gw, run, 'cancelled');
      endAgent(gw, workspace);
    } else endAgentIfRevoked(gw, workspace);
  }
}

/** Whether the agent remembers a grant that this run may not use, such as a host that another sender allowed. */
export const holdsUnusableGrant = (gw: Gateway, run: Run, usableGrants: Grant[]) =>
  heldGrantIdsOf(gw, run.session).some((heldId) => !usableGrants.some(({ id }) => id === heldId));

/**
 * Ends the idle agent of each workspace for which `grants` has a grant of hooks and MCP servers. `revokeHeldGrants`
 * would miss an agent that was only warmed up, since no grant is recorded as held until a run starts.
 */
export function endIdleAgentsRunningCode(gw: Gateway, grants: Grant[]) {
  for (const { scope, workspace } of grants)
    if (scope === 'code' && !runningRunsIn(gw, workspace).length) endAgent(gw, workspace);
}
