// Pauses all work once today's cost has reached its limit, and offers the operator a card that allows more.

import * as z from 'zod/v4';
import { nextMidnight } from '../../../../shared/base/days.ts';
import { CARD_MARK } from '../../../../shared/markdown/mark.ts';
import { paragraphs } from '../../../../shared/markdown/write.ts';
import type { Cost, CostAndLimit } from '../../../../shared/schema/budget.ts';
import { withdraw } from '../../core/choices/close.ts';
import type { ChoiceKind } from '../../core/choices/kind.ts';
import { offer } from '../../core/choices/offer.ts';
import { openChoices } from '../../core/choices/store.ts';
import { notify } from '../../core/conversations/messages.ts';
import { placeFor } from '../../core/conversations/sessions.ts';
import { showState } from '../../core/conversations/threads.ts';
import { isOperator, isOperatorsChat, operatorChat } from '../../core/people/access.ts';
import { isRunning } from '../../core/runs/lookup.ts';
import { startNext } from '../../core/runs/queue.ts';
import type { Run } from '../../core/runs/store.ts';
import { allOpenRuns, workspacesWithOpenRuns } from '../../core/runs/store.ts';
import { audit } from '../../kernel/audit/audit.ts';
import type { Gateway } from '../../kernel/context.ts';
import type { Place } from '../../kernel/outbox/place.ts';
import { sealedAs } from '../../kernel/store/sealed.ts';
import { setTimer } from '../../kernel/timers/timers.ts';
import { today } from '../../kernel/today.ts';
import { pausedDay, saveRaisedLimit, setPausedDay, todaysCosts } from './store.ts';
import { budgetTexts } from './texts.ts';
import { isRequeuedTurn, parkRequeuedTurns, pauseTurnSoon } from './turns.ts';

const costAtLimit = (gw: Gateway) => todaysCosts(gw).find(({ amount, limit }) => amount >= limit);

const midnightOf = (gw: Gateway) => nextMidnight(Date.now(), gw.config.timeZone);

const openCards = (gw: Gateway) => openChoices(gw, { kind: allowMoreChoice.name });

function withdrawCards(gw: Gateway, note: string) {
  for (const card of openCards(gw)) withdraw(gw, card, note);
}

/** The payload is the cost that the card allows, on top of what has been spent by the time of the tap. */
export const allowMoreChoice: ChoiceKind<Cost> = {
  name: 'budget',
  payload: sealedAs(z.object({ amount: z.number(), currency: z.string() })),
  operatorOnly: true,
  decide(gw, { place, payload: allowance }, { actor }) {
    const { currency } = allowance;
    const spent = todaysCosts(gw).find((cost) => cost.currency === currency)?.amount ?? 0;
    const limit = spent + allowance.amount;
    const note = budgetTexts[gw.language].allowed(allowance);
    saveRaisedLimit(gw, { amount: limit, currency });
    audit(gw, 'budget.raised', { actor }, { amount: spent, currency, limit });
    withdrawCards(gw, note);
    enforceLimit(gw);
    // Another currency may be at its limit too.
    offerToAllowMore(gw, place);
    return note;
  },
};

/** Offers the operator's card at `place`, if today's cost is at its limit. */
export function offerToAllowMore(gw: Gateway, place: Place) {
  const texts = budgetTexts[gw.language];
  const cost = costAtLimit(gw);
  const operator = operatorChat(gw, place.channel).chat.id;
  if (!cost || !operator) return;
  const allowance = { amount: gw.config.limits.dailyCost, currency: cost.currency };
  const summary = texts.limitReached(isOperatorsChat(gw, place) ? cost : undefined);
  offer(gw, allowMoreChoice, {
    place,
    principal: operator,
    text: paragraphs(`${CARD_MARK} ${summary}`, texts.allowOrWait(allowance)),
    summary,
    options: [{ value: 'allow', label: texts.allowButton(allowance), style: 'good' }],
    payload: allowance,
    openFor: midnightOf(gw) - Date.now(),
  });
}

/**
 * Tells a run's chat that work is paused, and makes sure that the operator of its channel has a card. The card is shown
 * beside the run if it is the operator's own, and else in their direct chat.
 */
function announcePause(gw: Gateway, run: Run) {
  const texts = budgetTexts[gw.language];
  const place = placeFor(gw, run);
  const hasCard = openCards(gw).some(({ channel }) => channel === place.channel);
  const isOperatorsRun = isOperator(gw, place.channel, run.sender);
  if (!hasCard && isOperatorsRun) return offerToAllowMore(gw, place);
  notify(gw, place, isRequeuedTurn(run) ? texts.turnPaused(isOperatorsRun) : texts.workPaused(isOperatorsRun));
  if (!hasCard) offerToAllowMore(gw, operatorChat(gw, place.channel));
}

/** Says why a run that was just queued does not start. An operator who has just sent it gets a new card. */
export function explainWait(gw: Gateway, run: Run) {
  const place = placeFor(gw, run);
  const wasJustSent = run.origin !== 'schedule' && !isRequeuedTurn(run);
  if (wasJustSent && isOperator(gw, place.channel, run.sender)) offerToAllowMore(gw, place);
  else announcePause(gw, run);
}

function showStatesOfOpenRuns(gw: Gateway) {
  for (const session of new Set(allOpenRuns(gw).map((run) => run.session))) showState(gw, session);
}

function pauseWork(gw: Gateway, cost: CostAndLimit, cause?: Run) {
  setPausedDay(gw, today(gw));
  audit(gw, 'budget.paused', { session: cause?.session, run: cause?.id }, cost);
  const openRuns = allOpenRuns(gw);
  for (const run of openRuns.filter(isRunning)) pauseTurnSoon(gw, run);
  // Each session is told once. A running turn is told later, and only if it does not finish in time.
  const waitingRuns = openRuns.filter((run) => !isRunning(run));
  const runsBySession = new Map([cause ?? [], waitingRuns].flat().map((run) => [run.session, run]));
  for (const run of runsBySession.values()) announcePause(gw, run);
  showStatesOfOpenRuns(gw);
}

function resumeWork(gw: Gateway) {
  setPausedDay(gw, '');
  audit(gw, 'budget.resumed', {});
  withdrawCards(gw, budgetTexts[gw.language].resumed);
  for (const workspace of workspacesWithOpenRuns(gw)) startNext(gw, workspace);
  showStatesOfOpenRuns(gw);
}

/** Pauses or resumes all work, as today's cost and limit require. `cause` is the run whose cost has just changed. */
export function enforceLimit(gw: Gateway, cause?: Run) {
  const cost = costAtLimit(gw);
  const dayOfPause = pausedDay(gw);
  if (dayOfPause && dayOfPause !== today(gw)) parkRequeuedTurns(gw);
  if (!cost) {
    if (dayOfPause) resumeWork(gw);
    return;
  }
  if (dayOfPause !== today(gw)) pauseWork(gw, cost, cause);
  setTimer(gw, 'budget.midnight', '', midnightOf(gw));
}
