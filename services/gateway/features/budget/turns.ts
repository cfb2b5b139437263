// A turn that the cost limit cuts off goes back to the front of its queue, where `/stop` and `/queue` can remove it.

import type { EndState } from '../../../../shared/schema/rows.ts';
import { endRun, pauseAtLimit } from '../../core/runs/end.ts';
import { findLiveRun, isRunning } from '../../core/runs/lookup.ts';
import { offerContinue, retry } from '../../core/runs/retry.ts';
import type { Run } from '../../core/runs/store.ts';
import { allOpenRuns, forgetTask, openRunsIn } from '../../core/runs/store.ts';
import type { Gateway } from '../../kernel/context.ts';
import { hasTimer } from '../../kernel/timers/store.ts';
import { setTimer } from '../../kernel/timers/timers.ts';
import { pausedDay } from './store.ts';
import { budgetTexts } from './texts.ts';

/**
 * How long a running turn may continue after the cost limit is reached. Some agents report a turn's cost just before
 * the turn ends. Cutting such a turn off would make the agent repeat a finished task.
 */
const TURN_GRACE_PERIOD_MS = 2000;

/** Whether the run waits in a queue to continue a turn that the cost limit cut off. */
export const isRequeuedTurn = (run: Run) => run.state === 'queued' && run.pauseReason === 'budget';

export function pauseTurnSoon(gw: Gateway, run: Run) {
  if (findLiveRun(gw, run.id) && !hasTimer(gw, 'budget.pauseTurn', run.id))
    setTimer(gw, 'budget.pauseTurn', run.id, Date.now() + TURN_GRACE_PERIOD_MS);
}

export function pauseTurn(gw: Gateway, runId: string) {
  if (pausedDay(gw)) pauseAtLimit(gw, runId, 'budget');
}

export function requeuePausedTurn(gw: Gateway, run: Run, state: EndState) {
  if (!isRunning(run) || state !== 'parked' || run.pauseReason !== 'budget') return;
  // A turn that the agent began by itself is requeued only if its session has no requeued turn yet. Such turns could
  // otherwise fill the queue.
  const isSessionRequeued = openRunsIn(gw, run.workspace).some(
    (other) => other.session === run.session && isRequeuedTurn(other),
  );
  if (run.origin === 'agent' && isSessionRequeued) forgetTask(gw, run.id);
  else retry(gw, run, { urgent: true, pauseReason: 'budget' });
}

/**
 * Removes from the queues the turns that the cost limit cut off, and offers Continue for each. If they resumed by
 * themselves, a runaway task could spend each new day's budget with nobody watching.
 */
export function parkRequeuedTurns(gw: Gateway) {
  for (const run of allOpenRuns(gw).filter(isRequeuedTurn)) {
    endRun(gw, run, 'parked');
    offerContinue(gw, run, budgetTexts[gw.language].pausedOnEarlierDay);
  }
}
