// Retry and Resume: a new run that continues the session. Either works once, and allows nothing by itself.
import { paragraphs } from '../../../shared/markdown/write.ts';
import { runTexts } from '../../../shared/texts/runs.ts';
import { type Choice, type ChoiceKind, offer, openChoicesOf, withdraw } from '../choices/choices.ts';
import type { Gateway } from '../gateway.ts';
import { placeFor, sessionById } from '../sessions/sessions.ts';
import { RETRY_FOR } from './end.ts';
import { enqueue } from './queue.ts';
import { findRun, holdFollowUps, type Run, releaseFollowUps, taskOf } from './runs.ts';

const INTERRUPTED =
  '[Caraka] Your last turn on this task was interrupted before it finished. Check what was already done, do not repeat it, and continue.';
const PARKED =
  '[Caraka] Your last turn on this task was paused because a request of yours got no answer in time. It was neither allowed nor rejected. The user is back: continue where you stood, and ask again for what you need.';

export function forgetTask(gw: Gateway, run: string) {
  gw.db.run`UPDATE runs SET task = NULL WHERE id = ${run}`;
}

/** Returns false if the run has been retried already, or is too old. */
export function retry(gw: Gateway, run: Run | undefined) {
  if (!run?.task) return false;
  const preface = run.startedAt ? (run.stopping === 'parked' ? PARKED : INTERRUPTED) : taskOf(gw, run).preface;
  forgetTask(gw, run.id);
  for (const choice of openChoicesOf(gw, run.id)) withdraw(gw, choice, runTexts[gw.language].retrying);
  enqueue(gw, sessionById(gw, run.session), {
    ...run,
    message: undefined,
    // It goes ahead of the follow-ups that have waited for it.
    urgent: releaseFollowUps(gw, run.session) > 0,
    task: { ...taskOf(gw, run), preface },
  });
  return true;
}

export const retryChoice: ChoiceKind<null> = {
  name: 'retry',
  decide(gw, choice) {
    const texts = runTexts[gw.language];
    return retry(gw, findRun(gw, choice.run)) ? texts.retrying : texts.nothingToRetry;
  },
};

/** With `expired`, the task is paused: that card turns into the offer, and the session's follow-ups wait for Resume. */
export function offerRetry(gw: Gateway, run: Run, summary: string, expired?: Choice) {
  const texts = runTexts[gw.language];
  const held = expired ? holdFollowUps(gw, run.session) : 0;
  offer(gw, retryChoice, {
    place: placeFor(gw, run),
    principal: run.sender,
    run: run.id,
    text: paragraphs(summary, held > 0 && texts.followUpsHeld(held)),
    summary,
    options: [{ value: 'retry', label: expired ? texts.resumeButton : texts.retryButton }],
    payload: null,
    openFor: RETRY_FOR,
    replaces: expired,
  });
}
