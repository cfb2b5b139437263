// Offers the cards that an agent waits for (permission requests, questions and consent), and handles their reminders
// and expiry.

import { lines, paragraphs } from '../../../../shared/markdown/write.ts';
import type { RequestOf } from '../../../../shared/wire/messages.ts';
import { describeMissingVotes, withdraw } from '../../core/choices/close.ts';
import { placeOfDelivery } from '../../core/choices/deliver.ts';
import { sessionLabelFor } from '../../core/choices/draw.ts';
import type { Choice, ChoiceKind } from '../../core/choices/kind.ts';
import { unsealChoice } from '../../core/choices/kind.ts';
import type { Offer } from '../../core/choices/offer.ts';
import { cardLifetimeMs, nextReminderTime, offer } from '../../core/choices/offer.ts';
import { deliveriesOf, findChoice, openChoices, openChoicesOfRun } from '../../core/choices/store.ts';
import { hasVotedAt, recipientOf, tallyOf } from '../../core/choices/voters.ts';
import { send } from '../../core/conversations/messages.ts';
import { placeFor } from '../../core/conversations/sessions.ts';
import { showSessionState } from '../../core/conversations/threads.ts';
import { findLiveRun } from '../../core/runs/lookup.ts';
import { pauseForUnansweredCard } from '../../core/runs/retry.ts';
import type { Run } from '../../core/runs/store.ts';
import { runTexts } from '../../core/runs/texts.ts';
import type { Gateway } from '../../kernel/context.ts';
import { machineOfRunner } from '../../kernel/machines/routing.ts';
import { capabilitiesOf } from '../../kernel/peers/store.ts';
import { setTimer } from '../../kernel/timers/timers.ts';
import { deleteQueuedRequest, hasQueuedRequests } from './store.ts';
import { approvalTexts } from './texts.ts';

const MAX_UNDECIDED_CARDS = 5;

export const hasRoomForCard = (gw: Gateway, run: Run) =>
  openChoicesOfRun(gw, run.id).filter((choice) => choice.request).length < MAX_UNDECIDED_CARDS;

/** Whether a new request must wait for its card, because too many are open or earlier requests are waiting. */
export const mustQueueRequest = (gw: Gateway, run: Run) => !hasRoomForCard(gw, run) || hasQueuedRequests(gw, run.id);

const howToTypeInRoom = (gw: Gateway, channel: string) =>
  approvalTexts[gw.language][capabilitiesOf(gw, channel).lacksReplies ? 'mentionInRoom' : 'replyInRoom'];

/** Offers a card that belongs to the task's sender, unless `card` names another place and person. Returns its id. */
export function askSender<Payload>(
  gw: Gateway,
  run: Run,
  kind: ChoiceKind<Payload>,
  card: Omit<Offer<Payload>, 'place' | 'principal'> & Partial<Offer<Payload>> & { request: string },
) {
  const { place = placeFor(gw, run), principal = run.sender } = card;
  const text = paragraphs(card.text, kind.takesText && place.chat.room && howToTypeInRoom(gw, place.channel));
  const id = offer(gw, kind, { ...card, text, place, principal, run: run.id, openFor: cardLifetimeMs(gw) });
  setTimer(gw, 'reminder', id, nextReminderTime(gw));
  showSessionState(gw, run.session);
  return id;
}

export function sendCardReminder(gw: Gateway, id: string) {
  const choice = findChoice(gw, id);
  if (!choice?.run) return;
  const remainingMs = choice.expiresAt - Date.now();
  // Only a run's oldest open card sends a reminder, so that the user gets one reminder and not one per card.
  const isOldestOpen = openChoicesOfRun(gw, choice.run)[0]?.id === id;
  if (remainingMs <= 0 || !isOldestOpen) return;
  const reminder = approvalTexts[gw.language].reminder(remainingMs);
  const tally = tallyOf(gw, unsealChoice(gw, choice));
  for (const person of new Set(tally.awaited.flat())) {
    const delivery = deliveriesOf(gw, id).find(
      (candidate) => !candidate.ending && recipientOf(gw, candidate) === person && !hasVotedAt(gw, tally, candidate),
    );
    if (!delivery) continue;
    const text = paragraphs(sessionLabelFor(gw, choice, delivery), reminder);
    send(gw, placeOfDelivery(choice, delivery), { kind: 'answer', text });
  }
}

/**
 * Pauses the task when its card expires. If the request were rejected instead, the agent would try to work around the
 * rejection.
 */
export function pauseOnExpiry(gw: Gateway, choice: Choice) {
  const run = findLiveRun(gw, choice.run);
  if (!run) return runTexts[gw.language].runEnded;
  const texts = approvalTexts[gw.language];
  const missingVotes = describeMissingVotes(gw, choice);
  const note = missingVotes ? lines(missingVotes, texts.pausedForOthers) : texts.paused;
  return pauseForUnansweredCard(gw, run, choice, paragraphs(choice.summary, note));
}

export function withdrawRequest(gw: Gateway, { id }: RequestOf<'withdrawn'>, peer: string) {
  const machine = machineOfRunner(peer);
  deleteQueuedRequest(gw, id, machine);
  const [choice] = openChoices(gw, { request: id });
  const run = findLiveRun(gw, choice?.run);
  if (!choice || run?.machine !== machine) return;
  withdraw(gw, choice, approvalTexts[gw.language].withdrawn);
  showSessionState(gw, run.session);
}
