// Offers the cards that an agent waits for (permission requests, questions and consent), and handles their reminders
// and expiry.

import { paragraphs } from '../../../../shared/markdown/write.ts';
import type { RequestOf } from '../../../../shared/wire/messages.ts';
import { withdraw } from '../../core/choices/close.ts';
import type { Choice, ChoiceKind } from '../../core/choices/kind.ts';
import { placeOfChoice } from '../../core/choices/kind.ts';
import type { Offer } from '../../core/choices/offer.ts';
import { cardLifetimeMs, offer } from '../../core/choices/offer.ts';
import { findChoice, openChoices, openChoicesOfRun } from '../../core/choices/store.ts';
import { send } from '../../core/conversations/messages.ts';
import { placeFor } from '../../core/conversations/sessions.ts';
import { showSessionState } from '../../core/conversations/threads.ts';
import { findLiveRun } from '../../core/runs/lookup.ts';
import { pauseForUnansweredCard } from '../../core/runs/retry.ts';
import type { Run } from '../../core/runs/store.ts';
import { runTexts } from '../../core/runs/texts.ts';
import type { Gateway } from '../../kernel/context.ts';
import { setTimer } from '../../kernel/timers/timers.ts';
import { deleteQueuedRequest, hasQueuedRequests } from './store.ts';
import { approvalTexts } from './texts.ts';

const MAX_UNDECIDED_CARDS = 5;
/** The fraction of a card's lifetime after which its one reminder is sent. */
const REMINDER_LIFETIME_FRACTION = 0.8;

export const hasRoomForCard = (gw: Gateway, run: Run) =>
  openChoicesOfRun(gw, run.id).filter((choice) => choice.request).length < MAX_UNDECIDED_CARDS;

/** Whether a new request must wait for its card, because too many are open or earlier requests are waiting. */
export const mustQueueRequest = (gw: Gateway, run: Run) => !hasRoomForCard(gw, run) || hasQueuedRequests(gw, run.id);

/** Offers a card that only the task's sender can decide. Returns the choice's id. */
export function askSender<Payload>(
  gw: Gateway,
  run: Run,
  kind: ChoiceKind<Payload>,
  card: Omit<Offer<Payload>, 'place' | 'principal'> & { request: string },
) {
  const lifetimeMs = cardLifetimeMs(gw);
  const place = placeFor(gw, run);
  const text = paragraphs(card.text, kind.takesText && place.chat.room && approvalTexts[gw.language].replyInRoom);
  const id = offer(gw, kind, { ...card, text, place, principal: run.sender, run: run.id, openFor: lifetimeMs });
  setTimer(gw, 'reminder', id, Date.now() + lifetimeMs * REMINDER_LIFETIME_FRACTION);
  showSessionState(gw, run.session);
  return id;
}

export function sendCardReminder(gw: Gateway, id: string) {
  const choice = findChoice(gw, id);
  if (!choice?.run) return;
  const remainingMs = choice.expiresAt - Date.now();
  // Only a run's oldest open card sends a reminder, so that the user gets one reminder and not one per card.
  const isOldestOpen = openChoicesOfRun(gw, choice.run)[0]?.id === id;
  if (remainingMs > 0 && isOldestOpen)
    send(gw, placeOfChoice(choice), { kind: 'answer', text: approvalTexts[gw.language].reminder(remainingMs) });
}

/**
 * Pauses the task when its card expires. If the request were rejected instead, the agent would try to work around the
 * rejection.
 */
export function pauseOnExpiry(gw: Gateway, choice: Choice) {
  const run = findLiveRun(gw, choice.run);
  if (!run) return runTexts[gw.language].runEnded;
  return pauseForUnansweredCard(gw, run, choice, paragraphs(choice.summary, approvalTexts[gw.language].paused));
}

export function withdrawRequest(gw: Gateway, { id }: RequestOf<'withdrawn'>) {
  deleteQueuedRequest(gw, id);
  const [choice] = openChoices(gw, { request: id });
  if (!choice?.session) return;
  withdraw(gw, choice, approvalTexts[gw.language].withdrawn);
  showSessionState(gw, choice.session);
}
