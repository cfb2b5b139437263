// Whether the runner can be given a run, and getting an agent ready ahead of one.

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

/** The setting that holds the boot of a runner that is stopping. */
const STOPPING_BOOT = `goodbye ${RUNNER}`;

/** A stopping runner still reports and still gets decisions, but is given no more runs. */
export function noteRunnerStopping(gw: Gateway) {
  writeSetting(gw, STOPPING_BOOT, bootOf(gw, RUNNER) ?? '');
}

export const runnerTakesRuns = (gw: Gateway) =>
  isPresent(gw, RUNNER) && readSetting(gw, STOPPING_BOOT) !== bootOf(gw, RUNNER);

/** Has the agent started, and its latest session opened, ahead of need: in the given workspace, or the one last used. */
export function warmUp(gw: Gateway, slug = lastUsedSession(gw)?.workspace) {
  const workspace = findWorkspace(gw, mainWorkspaceOf(slug ?? '')) ?? gw.config.workspaces[0];
  if (!workspace) return;
  const latest = lastOpenSessionOf(gw, workspace.slug);
  const agent = latest?.agent ?? workspace.agent;
  if (hasTripped(gw, workspace.slug, agent)) return;
  // A session that was handed to the desk would be out of date by the time it is used here.
  const agentSession = latest?.atDesk ? undefined : agentSessionFor(latest, agent);
  orderRunner(gw, { type: 'warm', workspace: workspace.slug, agent, session: latest?.id, agentSession });
}
