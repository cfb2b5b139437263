// Retry, Resume and Continue each queue a new run in the same session. A run can be retried only once, and earlier
// approvals do not carry over.

import { paragraphs } from '../../../../shared/markdown/write.ts';
import type { Gateway } from '../../kernel/context.ts';
import { withdraw } from '../choices/close.ts';
import { choiceKind, NoPayload } from '../choices/kind.ts';
import type { Card, Offer } from '../choices/offer.ts';
import { offer } from '../choices/offer.ts';
import { openChoicesOfRun } from '../choices/store.ts';
import { placeFor } from '../conversations/sessions.ts';
import { sessionById } from '../conversations/store.ts';
import { hasSenderKeptRights } from './control.ts';
import { RETRIABLE_FOR_MS, stopRun } from './end.ts';
import type { NewRun } from './queue.ts';
import { enqueue } from './queue.ts';
import type { Run } from './store.ts';
import { findRun, forgetTask, holdFollowUps, releaseFollowUps, taskOf } from './store.ts';
import { runTexts } from './texts.ts';

const INTERRUPTED_PREFACE =
  '[Caraka] Your last turn on this task was interrupted before it finished. Check what was already done, do not repeat it, and continue.';
const UNANSWERED_PREFACE =
  '[Caraka] Your last turn on this task was paused because a request of yours got no answer in time. It was neither allowed nor rejected. The user is back: continue where you stood, and ask again for what you need.';
const limitPreface = (limit: string) =>
  `[Caraka] Your last turn on this task was paused because it reached ${limit}. Nothing was rejected, and the user wants you to go on. Check what was already done, do not repeat it, and continue.`;

/** Returns the text to put before a retried task. It tells the agent why the earlier run stopped. */
function retryPrefaceFor({ stopping, pauseReason }: Run) {
  if (stopping !== 'parked') return INTERRUPTED_PREFACE;
  if (!pauseReason) return UNANSWERED_PREFACE;
  return limitPreface(pauseReason === 'time' ? 'its time limit' : "the user's daily cost limit");
}

/** Queues the run's task again. Returns false if the run has been retried already, is too old, or is no longer allowed. */
export function retry(gw: Gateway, run: Run | undefined, fields: Pick<NewRun, 'urgent' | 'pauseReason'> = {}) {
  if (!run?.task || !hasSenderKeptRights(gw, run)) return false;
  const task = taskOf(gw, run);
  if (run.startedAt) task.preface = retryPrefaceFor(run);
  forgetTask(gw, run.id);
  for (const choice of openChoicesOfRun(gw, run.id)) withdraw(gw, choice, runTexts[gw.language].retrying);
  // If later tasks were held while this run was paused, the retry must go ahead of them in the queue.
  const isUrgent = releaseFollowUps(gw, run.session) > 0;
  enqueue(gw, sessionById(gw, run.session), {
    task,
    title: run.title,
    sender: run.sender,
    origin: run.origin,
    urgent: isUrgent,
    ...fields,
  });
  return true;
}

export const retryChoice = choiceKind({
  name: 'retry',
  payload: NoPayload,
  decide(gw, choice) {
    const texts = runTexts[gw.language];
    return retry(gw, findRun(gw, choice.run)) ? texts.retrying : texts.nothingToRetry;
  },
});

function offerRetryCard(
  gw: Gateway,
  run: Run,
  label: string,
  card: Pick<Offer<null>, 'text' | 'summary' | 'replaces'>,
) {
  offer(gw, retryChoice, {
    ...card,
    place: placeFor(gw, run),
    principal: run.sender,
    run: run.id,
    options: [{ value: 'retry', label }],
    payload: null,
    openFor: RETRIABLE_FOR_MS,
  });
}

export function offerRetry(gw: Gateway, run: Run, text: string) {
  offerRetryCard(gw, run, runTexts[gw.language].retryButton, { text, summary: text });
}

/** Puts the session's queued runs on hold, and offers a card that resumes its paused task. */
function offerToUnpause(gw: Gateway, run: Run, label: string, summary: string, replaces?: Card) {
  const heldRunCount = holdFollowUps(gw, run.session);
  const text = paragraphs(summary, heldRunCount > 0 && runTexts[gw.language].followUpsHeld(heldRunCount));
  offerRetryCard(gw, run, label, { text, summary, replaces });
}

/** Offers Continue for a run that a limit paused. `reason` is the card's text. */
export function offerContinue(gw: Gateway, run: Run, reason: string) {
  offerToUnpause(gw, run, runTexts[gw.language].continueButton, reason);
}

/** Pauses a run because nobody answered its card, and replaces that card with one that offers Resume. */
export function pauseForUnansweredCard(gw: Gateway, run: Run, expiredCard: Card, summary: string): undefined {
  stopRun(gw, run, 'parked');
  offerToUnpause(gw, run, runTexts[gw.language].resumeButton, summary, expiredCard);
}
