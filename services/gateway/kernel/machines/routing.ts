// Which runner serves a workspace. Throughout the gateway, a `machine` of null is the gateway's own.

import { mainWorkspaceOf } from '../../../../shared/base/forks.ts';
import { machineOfPeer, peerOfMachine, RUNNER } from '../../../../shared/wire/frames.ts';
import type { Gateway } from '../context.ts';
import { findSlugOwner } from './store.ts';

export type Machine = string | null;

/** For a workspace that no longer exists this is the gateway's own machine, whose runner then says so. */
export function machineOf(gw: Gateway, workspace: string): Machine {
  const slug = mainWorkspaceOf(workspace);
  return gw.config.workspaces.find((candidate) => candidate.slug === slug)?.machine ?? null;
}

/** Like `machineOf`, but a workspace that no longer exists is still its last machine's. */
export const owningMachineOf = (gw: Gateway, workspace: string): Machine =>
  findSlugOwner(gw, mainWorkspaceOf(workspace))?.machine ?? null;

export const runnerOn = (machine: Machine) => (machine ? peerOfMachine(machine) : RUNNER);

export const machineOfRunner = (peer: string): Machine => machineOfPeer(peer) ?? null;

export const isRunner = (peer: string) => peer === runnerOn(machineOfRunner(peer));
