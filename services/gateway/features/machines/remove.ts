// Ends all that the gateway has for a machine whose enrolment was deleted.
import { findEnrolment } from '../../../../shared/wire/enrolment.ts';
import { tellOperators } from '../../core/conversations/messages.ts';
import { cancelRuns } from '../../core/runs/end.ts';
import { isRunning } from '../../core/runs/lookup.ts';
import { finishRunWithoutReport } from '../../core/runs/reports.ts';
import { allOpenRuns } from '../../core/runs/store.ts';
import { audit } from '../../kernel/audit/audit.ts';
import { changeMachineWorkspaces } from '../../kernel/config/apply.ts';
import type { Gateway } from '../../kernel/context.ts';
import { runnerOn } from '../../kernel/machines/routing.ts';
import { allMachines, deleteMachine, findMachine } from '../../kernel/machines/store.ts';
import { failOrder } from '../../kernel/outbox/settle.ts';
import { openOrdersFor } from '../../kernel/outbox/store.ts';
import { disconnectMachine } from '../../kernel/peers/heartbeats.ts';
import { afterCommit } from '../../kernel/transactions/transactions.ts';
import { machineTexts } from './texts.ts';

/** No report will come for the machine's runs, and no result for its orders. */
function endWorkOn(gw: Gateway, machine: string) {
  const text = machineTexts[gw.language].removed(machine);
  const runs = allOpenRuns(gw).filter((run) => run.machine === machine);
  cancelRuns(gw, runs);
  for (const { id } of runs.filter(isRunning)) finishRunWithoutReport(gw, id, 'cancelled');
  for (const { peer, id } of openOrdersFor(gw, runnerOn(machine))) failOrder(gw, peer, id, text);
  tellOperators(gw, text);
}

export function removeMachine(gw: Gateway, machine: string) {
  disconnectMachine(gw, machine);
  if (!findMachine(gw, machine)) return;
  function forgetMachine() {
    deleteMachine(gw, machine);
    audit(gw, 'machine.removed', { actor: 'terminal' }, { machine });
  }
  afterCommit(gw, () => changeMachineWorkspaces(gw, machine, forgetMachine, () => endWorkOn(gw, machine)));
}

/** Catches up with a `caraka machine remove` that was run while the gateway was stopped. */
export function removeUnenrolledMachines(gw: Gateway) {
  for (const { name } of allMachines(gw)) if (!findEnrolment(gw.home, runnerOn(name))) removeMachine(gw, name);
}
