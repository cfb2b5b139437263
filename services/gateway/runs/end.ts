import { approvalTexts } from '../../../shared/texts/approvals.ts';
import { runTexts } from '../../../shared/texts/runs.ts';
import { audit } from '../audit/audit.ts';
import { openChoicesOf, withdraw } from '../choices/choices.ts';
import type { Gateway } from '../gateway.ts';
import { notify, orderRunner } from '../outbox/outbox.ts';
import { placeFor } from '../sessions/sessions.ts';
import { showState } from '../sessions/threads.ts';
import { DAY, setTimer } from '../store/timers.ts';
import { removePreview } from './progress.ts';
import { startNext } from './queue.ts';
import { type EndState, findRun, type Run, subjectOf } from './runs.ts';

export const RETRY_FOR = DAY;

export function withdrawRequests(gw: Gateway, run: Run) {
  for (const choice of openChoicesOf(gw, run.id))
    if (choice.request) withdraw(gw, choice, approvalTexts[gw.language].runEnded);
}

/** Asks the runner to end a turn. The run ends when the runner says that it has. */
export function stopRun(gw: Gateway, run: Run, as: NonNullable<Run['stopping']>) {
  orderRunner(gw, { type: 'cancel', run: run.id });
  gw.db.run`UPDATE runs SET stopping = coalesce(stopping, ${as}) WHERE id = ${run.id}`;
  withdrawRequests(gw, run);
}

/** For when something that the run reported could not be handled: its agent, or its queue, would wait for ever. */
export function abandonRun(gw: Gateway, id: string) {
  const run = findRun(gw, id);
  if (run?.state !== 'running') return;
  notify(gw, placeFor(gw, run), runTexts[gw.language].seeLogs);
  stopRun(gw, run, 'cancelled');
}

/** Closes the books on a run and lets the next one start. */
export function endRun(gw: Gateway, run: Run, state: EndState, { retriable = state !== 'done' } = {}) {
  const now = Date.now();
  gw.db
    .run`UPDATE runs SET state = ${state}, endedAt = ${now}, task = iif(${retriable}, task, NULL) WHERE id = ${run.id}`;
  audit(gw, 'run.ended', subjectOf(run), { state });
  if (retriable) setTimer(gw, 'retry', run.id, now + RETRY_FOR);
  removePreview(gw, run);
  startNext(gw, run.workspace);
  showState(gw, run.session);
}

/** Takes a run that has not started out of the queue for good. */
export const dropRun = (gw: Gateway, run: Run) => endRun(gw, run, 'cancelled', { retriable: false });
