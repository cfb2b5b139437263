// Tracks whether the runner accepts new runs, and starts an agent in advance so that its first run begins sooner.

import { mainWorkspaceOf } from '../../../../shared/base/forks.ts';
import { RUNNER } from '../../../../shared/wire/frames.ts';
import type { Gateway } from '../../kernel/context.ts';
import { orderRunner } from '../../kernel/outbox/orders.ts';
import { isPeerConnected } from '../../kernel/peers/presence.ts';
import { bootIdOf } from '../../kernel/peers/store.ts';
import { readSetting, writeSetting } from '../../kernel/store/store.ts';
import { agentSessionFor } from '../conversations/agent.ts';
import { lastOpenSessionOf, lastUsedSession } from '../conversations/store.ts';
import { hasTripped } from '../workspaces/store.ts';
import { findWorkspace } from '../workspaces/workspaces.ts';

/** The name of the setting that holds the boot id of a runner that is stopping. */
const STOPPING_BOOT_SETTING = `goodbye ${RUNNER}`;

/**
 * Records that the runner is shutting down, so that it gets no new runs. Its current runs are still handled as usual.
 */
export function recordRunnerStopping(gw: Gateway) {
  writeSetting(gw, STOPPING_BOOT_SETTING, bootIdOf(gw, RUNNER) ?? '');
}

export const isRunnerAcceptingRuns = (gw: Gateway) =>
  isPeerConnected(gw, RUNNER) && readSetting(gw, STOPPING_BOOT_SETTING) !== bootIdOf(gw, RUNNER);

/**
 * Orders the runner to start the agent and open its latest session in advance, so that the next task starts sooner. The
 * workspace defaults to the one last used.
 */
export function warmUp(gw: Gateway, slug = lastUsedSession(gw)?.workspace) {
  const workspace = findWorkspace(gw, mainWorkspaceOf(slug ?? '')) ?? gw.config.workspaces[0];
  if (!workspace) return;
  const latestSession = lastOpenSessionOf(gw, workspace.slug);
  const agent = latestSession?.agent ?? workspace.agent;
  if (hasTripped(gw, workspace.slug, agent)) return;
  // Do not preload a session that the user moved to their terminal (`atDesk`): they may still be adding to it there.
  const agentSession = latestSession?.atDesk ? undefined : agentSessionFor(latestSession, agent);
  orderRunner(gw, { type: 'warm', workspace: workspace.slug, agent, session: latestSession?.id, agentSession });
}
