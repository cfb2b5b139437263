// Tracks whether each runner accepts new runs and what it may speak of, and starts an agent in advance.

import { mainWorkspaceOf } from '../../../../shared/base/forks.ts';
import type { Request, Signal } from '../../../../shared/wire/messages.ts';
import { type Gateway, inMemory } from '../../kernel/context.ts';
import { type Machine, owningMachineOf, runnerOn } from '../../kernel/machines/routing.ts';
import { orderRunner } from '../../kernel/outbox/orders.ts';
import { isPeerConnected } from '../../kernel/peers/presence.ts';
import { bootIdOf } from '../../kernel/peers/store.ts';
import { readSetting, writeSetting } from '../../kernel/store/store.ts';
import { agentSessionFor } from '../conversations/agent.ts';
import { findSession, lastOpenSessionOf, lastUsedSession } from '../conversations/store.ts';
import { hasTripped } from '../workspaces/store.ts';
import { findWorkspace } from '../workspaces/workspaces.ts';
import { findRun } from './store.ts';

/** The name of the setting that holds the boot id of a runner that is stopping. */
const stoppingBootSetting = (peer: string) => `goodbye ${peer}`;

/** Records that a runner is shutting down, so that it gets no new runs. Its current runs are still handled as usual. */
export function recordRunnerStopping(gw: Gateway, peer: string) {
  writeSetting(gw, stoppingBootSetting(peer), bootIdOf(gw, peer) ?? '');
}

/** The machines that have connected and not yet said what they offer. A slug's folder may have changed meanwhile. */
export const unannouncedMachines = inMemory(() => new Set<string>());

export function isRunnerAcceptingRuns(gw: Gateway, machine: Machine) {
  const peer = runnerOn(machine);
  if (machine && unannouncedMachines(gw).has(machine)) return false;
  return isPeerConnected(gw, peer) && readSetting(gw, stoppingBootSetting(peer)) !== bootIdOf(gw, peer);
}

/** Whether a runner's message names a run or a session of another machine. */
export function isAboutOtherMachine(gw: Gateway, message: Request | Signal<'up'>, machine: Machine) {
  const run = 'run' in message ? findRun(gw, message.run) : undefined;
  const session = 'session' in message ? findSession(gw, message.session) : undefined;
  if (run && run.machine !== machine) return true;
  return session !== undefined && owningMachineOf(gw, session.workspace) !== machine;
}

/** Orders the runner to start the workspace's agent and open its latest session, so that the next task starts sooner. */
export function warmUp(gw: Gateway, slug: string) {
  const workspace = findWorkspace(gw, mainWorkspaceOf(slug));
  if (!workspace || (workspace.machine && !isRunnerAcceptingRuns(gw, workspace.machine))) return;
  const latestSession = lastOpenSessionOf(gw, workspace.slug);
  const agent = latestSession?.agent ?? workspace.agent;
  if (hasTripped(gw, workspace.slug, agent)) return;
  // Do not preload a session that the user moved to their terminal (`atDesk`): they may still be adding to it there.
  const agentSession = latestSession?.atDesk ? undefined : agentSessionFor(latestSession, agent);
  orderRunner(gw, { type: 'warm', workspace: workspace.slug, agent, session: latestSession?.id, agentSession });
}

/** Warms up the machine's workspace that was used last, or else its first. */
export function warmUpMachine(gw: Gateway, machine: Machine) {
  const workspaces = gw.config.workspaces.filter((workspace) => (workspace.machine ?? null) === machine);
  const lastUsedSlug = mainWorkspaceOf(lastUsedSession(gw)?.workspace ?? '');
  const workspace = workspaces.find(({ slug }) => slug === lastUsedSlug) ?? workspaces[0];
  if (workspace) warmUp(gw, workspace.slug);
}
