// Budget: a ledger of the cost that agents report, and the daily limit that pauses all work.

import type { RequestOf } from '../../../../shared/wire/messages.ts';
import { isRunning } from '../../core/runs/lookup.ts';
import { findRun } from '../../core/runs/store.ts';
import type { Gateway, Module } from '../../kernel/context.ts';
import { recordCost } from './ledger.ts';
import { enforceLimit, explainBudgetWait, raiseLimitChoice } from './pause.ts';
import { moveSpending, pausedDay, pruneLedger } from './store.ts';
import { pauseTurn, requeuePausedTurn } from './turns.ts';
import { summarizeSpending, usageCommand } from './usage.ts';
import { warnIfNearLimit } from './warning.ts';

function onCostReported(gw: Gateway, report: RequestOf<'run.cost'>) {
  const run = findRun(gw, report.run);
  if (!run) return;
  recordCost(gw, run, report);
  warnIfNearLimit(gw, run);
  enforceLimit(gw, run);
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
