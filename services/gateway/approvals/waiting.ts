// What permission requests and questions share: an agent waits on them, and not for ever.

import { paragraphs } from '../../../shared/markdown/write.ts';
import { approvalTexts } from '../../../shared/texts/approvals.ts';
import type { FactOf } from '../../../shared/wire/frames.ts';
import {
  type Choice,
  type ChoiceKind,
  type ChoiceRow,
  findChoice,
  type Offer,
  offer,
  openChoicesOf,
  toChoice,
  withdraw,
} from '../choices/choices.ts';
import type { Gateway } from '../gateway.ts';
import { send } from '../outbox/outbox.ts';
import { stopRun } from '../runs/end.ts';
import { offerRetry } from '../runs/retry.ts';
import { findLiveRun, type Run } from '../runs/runs.ts';
import { placeFor } from '../sessions/sessions.ts';
import { showState } from '../sessions/threads.ts';
import { MINUTE, setTimer } from '../store/timers.ts';

const MOST_UNDECIDED = 5;
const REMIND_AFTER = 0.8;

export const tooManyUndecided = (gw: Gateway, run: Run) =>
  openChoicesOf(gw, run.id).filter((choice) => choice.request).length >= MOST_UNDECIDED;

/** Puts a card before the person who sent the task, and nobody else. */
export function ask<Payload>(
  gw: Gateway,
  run: Run,
  kind: ChoiceKind<Payload>,
  card: Omit<Offer<Payload>, 'place' | 'principal'> & { request: string },
) {
  const openFor = gw.config.limits.cardMinutes * MINUTE;
  const place = placeFor(gw, run);
  const id = offer(gw, kind, {
    ...card,
    text: paragraphs(card.text, kind.takesText && place.chat.room && approvalTexts[gw.language].replyInRoom),
    place,
    principal: run.sender,
    run: run.id,
    openFor,
  });
  setTimer(gw, 'reminder', id, Date.now() + openFor * REMIND_AFTER);
  showState(gw, run.session);
  return id;
}

export function remind(gw: Gateway, id: string) {
  const choice = findChoice(gw, id);
  const left = (choice?.expiresAt ?? 0) - Date.now();
  // Cards that came together get one reminder between them.
  if (!choice?.run || left <= 0 || openChoicesOf(gw, choice.run)[0]?.id !== id) return;
  send(gw, choice.place, { kind: 'answer', text: approvalTexts[gw.language].reminder(left) });
}

/** Ends the turn rather than refusing the request, which the agent would try to work around. */
export function park(gw: Gateway, choice: Choice) {
  const texts = approvalTexts[gw.language];
  const run = findLiveRun(gw, choice.run);
  if (!run) return texts.runEnded;
  stopRun(gw, run, 'parked');
  offerRetry(gw, run, paragraphs(choice.summary, texts.parked), choice);
  return undefined;
}

export function withdrawRequest(gw: Gateway, { id }: FactOf<'withdrawn'>) {
  const row = gw.db
    .get<ChoiceRow>`SELECT * FROM choices INDEXED BY choices_open WHERE closedAt IS NULL AND request = ${id}`;
  if (!row?.session) return;
  withdraw(gw, toChoice(gw, row), approvalTexts[gw.language].withdrawn);
  showState(gw, row.session);
}
