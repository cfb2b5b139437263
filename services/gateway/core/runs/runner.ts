// Tracks whether the runner takes runs, and warms an agent up before its first run.

import { mainWorkspaceOf } from '../../../../shared/base/forks.ts';
import { RUNNER } from '../../../../shared/wire/frames.ts';
import type { Gateway } from '../../kernel/context.ts';
import { orderRunner } from '../../kernel/outbox/orders.ts';
import { isPresent } from '../../kernel/peers/presence.ts';
import { bootOf } from '../../kernel/peers/store.ts';
import { readSetting, writeSetting } from '../../kernel/store/store.ts';
import { agentSessionFor } from '../conversations/agent.ts';
import { lastOpenSessionOf, lastUsedSession } from '../conversations/store.ts';
import { hasTripped } from '../workspaces/store.ts';
import { findWorkspace } from '../workspaces/workspaces.ts';

/** The name of the setting that holds the boot id of a runner that is stopping. */
const STOPPING_BOOT = `goodbye ${RUNNER}`;

/** A stopping runner still reports and still gets decisions, but is given no more runs. */
export function recordRunnerStopping(gw: Gateway) {
  writeSetting(gw, STOPPING_BOOT, bootOf(gw, RUNNER) ?? '');
}

export const runnerTakesRuns = (gw: Gateway) =>
  isPresent(gw, RUNNER) && readSetting(gw, STOPPING_BOOT) !== bootOf(gw, RUNNER);

/** Has the runner start the agent and open its latest session early, in the given workspace or else the last used. */
export function warmUp(gw: Gateway, slug = lastUsedSession(gw)?.workspace) {
  const workspace = findWorkspace(gw, mainWorkspaceOf(slug ?? '')) ?? gw.config.workspaces[0];
  if (!workspace) return;
  const latest = lastOpenSessionOf(gw, workspace.slug);
  const agent = latest?.agent ?? workspace.agent;
  if (hasTripped(gw, workspace.slug, agent)) return;
  // A session that was handed off to the terminal may still change there, so it is not opened early.
  const agentSession = latest?.atDesk ? undefined : agentSessionFor(latest, agent);
  orderRunner(gw, { type: 'warm', workspace: workspace.slug, agent, session: latest?.id, agentSession });
}
