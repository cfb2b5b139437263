// Budget: a ledger of the cost that agents report, and the daily limit that pauses all work.

import type { RequestOf } from '../../../../shared/wire/messages.ts';
import { isRunning } from '../../core/runs/lookup.ts';
import { findRun, runningRuns } from '../../core/runs/store.ts';
import type { Gateway, Module } from '../../kernel/context.ts';
import { recordCost } from './ledger.ts';
import { enforceLimit, explainBudgetWait, raiseLimitChoice } from './pause.ts';
import { moveSpending, pausedDay, pruneLedger } from './store.ts';
import { pauseTurn, pauseTurnSoon, requeuePausedTurn } from './turns.ts';
import { summarizeSpending, usageCommand } from './usage.ts';
import { warnIfNearLimit } from './warning.ts';

function onCostReported(gw: Gateway, report: RequestOf<'run.cost'>) {
  const run = findRun(gw, report.run);
  if (!run) return;
  recordCost(gw, run, report);
  warnIfNearLimit(gw, run);
  enforceLimit(gw, run);
  // A machine's report cuts off only its own turns, so that no machine can end another's. Each is stopped by its next.
  if (pausedDay(gw)) for (const turn of runningRuns(gw)) if (turn.machine === run.machine) pauseTurnSoon(gw, turn);
}

export const budget: Module = {
  commands: [usageCommand],
  choices: [raiseLimitChoice],
  requests: { 'run.cost': onCostReported },
  timers: { 'budget.midnight': (gw) => enforceLimit(gw), 'budget.pauseTurn': pauseTurn },
  calendarTimers: ['budget.midnight'],
  startGate: (gw) => (pausedDay(gw) ? 'wait' : 'go'),
  onRunAdded(gw, run) {
    if (!pausedDay(gw)) return;
    if (isRunning(run)) pauseTurn(gw, run.id);
    else explainBudgetWait(gw, run);
  },
  onRunEnded: requeuePausedTurn,
  describeStatus: summarizeSpending,
  // The limit or the time zone may have changed while the gateway was stopped.
  onStart: enforceLimit,
  onConfigChanged: (gw) => enforceLimit(gw),
  onChatMoved: moveSpending,
  onPrune: pruneLedger,
};
