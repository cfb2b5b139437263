// Tells the runner which grants an agent starts with: its sandbox and the folders to read there, a bypass, and consent.

import { mainWorkspaceOf } from '../../../../../shared/base/forks.ts';
import type { Grant } from '../../../../../shared/schema/grants.ts';
import { isLasting } from '../../../../../shared/schema/grants.ts';
import type { Order } from '../../../../../shared/wire/messages.ts';
import type { SandboxOptions } from '../../../../../shared/wire/sandbox.ts';
import { isAsk } from '../../../core/runs/lookup.ts';
import type { Run } from '../../../core/runs/store.ts';
import { isSandboxOn } from '../../../core/workspaces/sandbox.ts';
import type { Gateway } from '../../../kernel/context.ts';
import { grantedCodeOf } from './code.ts';
import { endAgent, holdsUnusableGrant, runningRunsIn } from './held.ts';
import type { PolicyContext } from './policy.ts';
import { judge, usableGrants } from './policy.ts';
import { policyContextOf } from './policy-context.ts';
import { grantsIn, holdGrants } from './store.ts';

const isLastingFolder = (grant: Grant) => grant.scope === 'folder' && isLasting(grant) && !grant.isSuspended;

/**
 * Returns the sandbox options for an agent's start, or undefined for no sandbox. A sandbox that is on confines the
 * agent even when no grant applies, as in a locked workspace or for a forwarded message.
 */
function sandboxWishFor(gw: Gateway, slug: string, grants: Grant[]): SandboxOptions | undefined {
  const hasTimedGrant = grants.some(({ term, scope }) => term === 'timed' && scope === 'ordinary');
  if (!hasTimedGrant && !isSandboxOn(gw, slug)) return undefined;
  return { folders: [...new Set(grants.filter(isLastingFolder).map(({ value }) => value))].sort() };
}

/**
 * The grants for hooks and MCP servers that are not suspended. That code runs in the agent's process, so these grants
 * apply to every run, even a forwarded task or an /ask.
 */
const codeGrantsOf = ({ grants }: PolicyContext) =>
  grants.filter(({ scope, isSuspended }) => scope === 'code' && !isSuspended);

const mustRestartAgent = (gw: Gateway, run: Run, policyContext: PolicyContext) =>
  holdsUnusableGrant(gw, run, [...usableGrants(policyContext), ...codeGrantsOf(policyContext)]);

/** Makes a task wait if it needs the agent restarted while that agent is still answering an /ask. */
export function waitForAskBeforeRestart(gw: Gateway, run: Run) {
  const isBesideAsk = !isAsk(run) && runningRunsIn(gw, run.workspace).length > 0;
  return isBesideAsk && mustRestartAgent(gw, run, policyContextOf(gw, run)) ? 'wait' : 'go';
}

export function prepareGrantsForRun(gw: Gateway, run: Run, agent: string) {
  const policyContext = policyContextOf(gw, run);
  // An /ask can use no grant, so it has no reason to restart the agent, which may be in the middle of a task.
  if (!isAsk(run) && mustRestartAgent(gw, run, policyContext)) endAgent(gw, run.workspace);
  holdGrants(gw, run, codeGrantsOf(policyContext));
  if (isAsk(run))
    return { sandbox: sandboxWishFor(gw, policyContext.workspace, grantsIn(gw, policyContext.workspace)) };
  const grants = usableGrants(policyContext);
  const bypass = grants.find(({ scope }) => scope === 'bypass');
  const consent = grants.find(({ scope, value }) => scope === 'consent' && value === agent);
  const sandbox = sandboxWishFor(gw, policyContext.workspace, grants);
  holdGrants(
    gw,
    run,
    grants.filter((grant) => grant === bypass || grant === consent || (sandbox && isLastingFolder(grant))),
  );
  const sandboxGranted =
    judge({ form: 'command', risk: 'dangerous', sandbox: 'inside' }, policyContext).action === 'allow';
  return { bypass: bypass?.id, consented: Boolean(consent), sandbox, sandboxGranted };
}

/**
 * Adds to each order that starts an agent the digest of the hooks and MCP servers that it may run. An order outside a
 * run, such as a warm-up, also gets the sandbox options. Without them, the next run would have to restart the agent.
 */
export function addAgentGrants(gw: Gateway, order: Order): Order {
  switch (order.type) {
    case 'start':
      return { ...order, grantedCode: grantedCodeOf(gw, order.workspace, order.agent) };
    case 'warm':
    case 'desk.list':
    case 'desk.resume':
    case 'desk.handoff': {
      const slug = mainWorkspaceOf(order.workspace);
      const grantedCode = grantedCodeOf(gw, slug, order.agent);
      return { ...order, sandbox: sandboxWishFor(gw, slug, grantsIn(gw, slug)), grantedCode };
    }
    default:
      return order;
  }
}
