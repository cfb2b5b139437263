// Stops runs, and records their end.

import type { EndState } from '../../../../shared/schema/rows.ts';
import type { RequestOf } from '../../../../shared/wire/messages.ts';
import { audit } from '../../kernel/audit/audit.ts';
import type { Gateway } from '../../kernel/context.ts';
import { orderRunner } from '../../kernel/outbox/orders.ts';
import type { Place } from '../../kernel/outbox/place.ts';
import { DAY } from '../../kernel/time.ts';
import { setTimer } from '../../kernel/timers/timers.ts';
import { withdraw } from '../choices/close.ts';
import { openChoicesOfRun } from '../choices/store.ts';
import { notify } from '../conversations/messages.ts';
import { placeFor } from '../conversations/sessions.ts';
import { conversationTexts } from '../conversations/texts.ts';
import { showSessionState } from '../conversations/threads.ts';
import { mayUse } from '../workspaces/workspaces.ts';
import { findLiveRun, isRunning, subjectOf } from './lookup.ts';
import { removePreview } from './progress.ts';
import { startNext } from './queue.ts';
import type { Run } from './store.ts';
import { findRun, forgetTask, openRunsOfChat, setRunState, updateRun } from './store.ts';
import { runTexts } from './texts.ts';

declare module '../../kernel/context.ts' {
  interface Module {
    /**
     * Called when a run has ended. `run` is the database row from before the end, so its `task` is still set. `report`
     * is the runner's final report, and is absent if the run never started.
     */
    onRunEnded?(gw: Gateway, run: Run, state: EndState, report?: RequestOf<'run.ended'>): void;
  }
}

/** How long Retry stays available after a run has ended without finishing its task. */
export const RETRIABLE_FOR_MS = DAY;

export function withdrawRequestCards(gw: Gateway, run: Run) {
  for (const choice of openChoicesOfRun(gw, run.id))
    if (choice.request) withdraw(gw, choice, runTexts[gw.language].runEnded);
}

/**
 * Asks the runner to cancel the run's turn. Once the runner confirms, the run ends in `endState`. If the run is already
 * stopping, it keeps the end state that it was given first. The exception is a pause at a limit: /stop overrides it, so
 * that the task is not resumed later.
 */
export function stopRun(gw: Gateway, run: Run, endState: NonNullable<Run['stopping']>) {
  orderRunner(gw, { type: 'cancel', run: run.id }, { machine: run.machine });
  updateRun(gw, run.id, { stopping: run.pauseReason ? endState : (run.stopping ?? endState) });
  withdrawRequestCards(gw, run);
}

/** Stops a running turn that has reached a limit. The run ends as `parked`, unless the turn finishes first. */
export function pauseAtLimit(gw: Gateway, id: string, reason: NonNullable<Run['pauseReason']>) {
  const run = findLiveRun(gw, id);
  if (!run) return;
  audit(gw, 'run.paused', subjectOf(run), { why: reason });
  stopRun(gw, run, 'parked');
  updateRun(gw, id, { pauseReason: reason });
}

/**
 * Cancels a run after the gateway threw an error while handling the runner's report on it. Otherwise the run would
 * never end, and would block its queue.
 */
export function abandonRun(gw: Gateway, id: string) {
  const run = findRun(gw, id);
  if (run?.state !== 'running') return;
  notify(gw, placeFor(gw, run), conversationTexts[gw.language].seeLogs);
  stopRun(gw, run, 'cancelled');
}

interface EndOptions {
  retriable?: boolean;
  report?: RequestOf<'run.ended'>;
  /** Why the run did not finish, as markdown. The default is the report's. */
  problem?: string;
}

/** Records the run's end and lets the next one start. */
export function endRun(
  gw: Gateway,
  run: Run,
  state: EndState,
  { retriable = state !== 'done', report, problem = report?.problem }: EndOptions = {},
) {
  const endedAt = Date.now();
  setRunState(gw, run.id, state, { endedAt, problem: problem && gw.scrub(problem) });
  audit(gw, 'run.ended', subjectOf(run), { state });
  if (retriable) setTimer(gw, 'retry', run.id, endedAt + RETRIABLE_FOR_MS);
  else forgetTask(gw, run.id);
  for (const module of gw.modules) module.onRunEnded?.(gw, run, state, report);
  removePreview(gw, run);
  startNext(gw, run.workspace);
  showSessionState(gw, run.session);
}

/** Cancels a run that has not started, and does not allow a retry. */
export function dropRun(gw: Gateway, run: Run) {
  endRun(gw, run, 'cancelled', { retriable: false });
}

/** Stops those of the runs that are running, and drops the others. */
export function cancelRuns(gw: Gateway, runs: Run[]) {
  // End the runs from the back of the queue. Ending the first run would otherwise start the one behind it.
  for (const run of runs.toSorted((a, b) => a.urgent - b.urgent || b.seq - a.seq)) {
    if (isRunning(run)) stopRun(gw, run, 'cancelled');
    else dropRun(gw, run);
  }
}

/** Stops a room's runs in the workspaces that it may no longer use. */
export function endRunsInForbiddenWorkspaces(gw: Gateway, room: Place) {
  cancelRuns(
    gw,
    openRunsOfChat(gw, room).filter(({ workspace }) => !mayUse(gw, room, workspace)),
  );
}
