// Tells the runner when an agent is to run in its sandbox, and which granted folders it may read there.

import { mainWorkspaceOf } from '../../../../shared/base/forks.ts';
import type { Order } from '../../../../shared/wire/messages.ts';
import type { SandboxWish } from '../../../../shared/wire/sandbox.ts';
import type { Run } from '../../core/runs/store.ts';
import { isSandboxOn } from '../../core/workspaces/sandbox.ts';
import { findWorkspace } from '../../core/workspaces/workspaces.ts';
import type { Gateway } from '../../kernel/context.ts';
import { bypassFor, windowFor } from './policy.ts';
import { situationOf } from './situation.ts';
import { allTrusts } from './store.ts';

const wishIn = (gw: Gateway, slug: string): SandboxWish => ({ folders: findWorkspace(gw, slug)?.allow?.folders ?? [] });

export function sandboxWishForRun(gw: Gateway, run: Run) {
  const situation = situationOf(gw, run);
  const isWished = situation.isSandboxOn || (windowFor(situation) && !bypassFor(situation));
  return isWished ? wishIn(gw, situation.workspace) : undefined;
}

/** Adds the wish to an order that starts an agent outside a run, so that the next run can use the same agent. */
export function addSandboxWish(gw: Gateway, order: Order): Order {
  if (
    order.type !== 'warm' &&
    order.type !== 'desk.list' &&
    order.type !== 'desk.resume' &&
    order.type !== 'desk.handoff'
  )
    return order;
  const slug = mainWorkspaceOf(order.workspace);
  const hasWindow = allTrusts(gw).some(({ workspace, scope, bypass }) => workspace === slug && !scope && !bypass);
  return isSandboxOn(gw, slug) || hasWindow ? { ...order, sandbox: wishIn(gw, slug) } : order;
}
