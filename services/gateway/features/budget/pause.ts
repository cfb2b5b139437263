// Pauses all work once today's cost has reached its limit, and offers the operators a card that raises the limit.

import { nextMidnight } from '../../../../shared/base/days.ts';
import { CARD_MARK } from '../../../../shared/markdown/mark.ts';
import { paragraphs } from '../../../../shared/markdown/write.ts';
import { Cost, type CostAndLimit } from '../../../../shared/schema/budget.ts';
import { withdraw } from '../../core/choices/close.ts';
import type { ChoiceKind } from '../../core/choices/kind.ts';
import { offer } from '../../core/choices/offer.ts';
import { deliveriesOf, openChoices } from '../../core/choices/store.ts';
import { recipientOf } from '../../core/choices/voters.ts';
import { notify } from '../../core/conversations/messages.ts';
import { placeFor } from '../../core/conversations/sessions.ts';
import { showSessionState } from '../../core/conversations/threads.ts';
import { askerAt, personOf } from '../../core/people/access.ts';
import { isRunning } from '../../core/runs/lookup.ts';
import { startQueues } from '../../core/runs/queue.ts';
import type { Run } from '../../core/runs/store.ts';
import { allOpenRuns } from '../../core/runs/store.ts';
import { audit } from '../../kernel/audit/audit.ts';
import type { Gateway } from '../../kernel/context.ts';
import type { Place } from '../../kernel/outbox/place.ts';
import { sealedAs } from '../../kernel/store/sealed.ts';
import { setTimer } from '../../kernel/timers/timers.ts';
import { today } from '../../kernel/today.ts';
import { mayRaiseLimit, operatorChatsFor, seesAllCosts } from './operators.ts';
import { pausedDay, saveRaisedLimit, setPausedDay, todaysCosts } from './store.ts';
import { budgetTexts } from './texts.ts';
import { isRequeuedTurn, parkRequeuedTurns, pauseTurnSoon } from './turns.ts';

const costAtLimit = (gw: Gateway) => todaysCosts(gw).find(({ amount, limit }) => amount >= limit);

const nextMidnightInConfigZone = (gw: Gateway) => nextMidnight(Date.now(), gw.config.timeZone);

const openBudgetCards = (gw: Gateway) => openChoices(gw, { kind: raiseLimitChoice.name });

function withdrawBudgetCards(gw: Gateway, note: string) {
  for (const card of openBudgetCards(gw)) withdraw(gw, card, note);
}

/** The card that raises today's cost limit. The new limit is the cost so far plus the amount in the payload. */
export const raiseLimitChoice: ChoiceKind<Cost> = {
  name: 'budget',
  payload: sealedAs(Cost),
  needs: 'administer',
  decide(gw, { payload: allowance }, { actor, by, place }) {
    const { currency } = allowance;
    const spentToday = todaysCosts(gw).find((cost) => cost.currency === currency)?.amount ?? 0;
    const limit = spentToday + allowance.amount;
    const note = budgetTexts[gw.language].allowed(allowance);
    saveRaisedLimit(gw, { amount: limit, currency });
    audit(gw, 'budget.raised', { actor }, { amount: spentToday, currency, limit });
    withdrawBudgetCards(gw, note);
    enforceLimit(gw);
    // Each currency has its own limit. If another currency is at its limit too, offer a card to raise that one.
    offerToRaiseLimit(gw, place, by.id);
    return note;
  },
};

/** The direct chats of the operators who must hear of the limit on this channel, and have no card for it yet. */
function operatorChatsWithoutCard(gw: Gateway, channel: string) {
  const recipients = openBudgetCards(gw)
    .flatMap(({ id }) => deliveriesOf(gw, id))
    .map((delivery) => recipientOf(gw, delivery));
  return operatorChatsFor(gw, channel).filter((chat) => !recipients.includes(personOf(gw, chat)));
}

/**
 * If today's cost has reached the daily limit, shows this operator a card at `place` that raises it. Other operators who
 * have no card get the same one in their direct chats. `channel` is where the limit held work up.
 */
export function offerToRaiseLimit(gw: Gateway, place: Place, operatorId: string, channel = place.channel) {
  const texts = budgetTexts[gw.language];
  const cost = costAtLimit(gw);
  if (!cost) return;
  const operator = personOf(gw, askerAt(place, operatorId));
  const allowance = { amount: gw.config.limits.dailyCost, currency: cost.currency };
  const summary = texts.limitReached(seesAllCosts(gw, place) ? cost : undefined);
  offer(gw, raiseLimitChoice, {
    place,
    principal: operatorId,
    alsoTo: operatorChatsWithoutCard(gw, channel).filter((chat) => personOf(gw, chat) !== operator),
    text: paragraphs(`${CARD_MARK} ${summary}`, texts.allowOrWait(allowance)),
    summary,
    options: [{ value: 'allow', label: texts.allowButton(allowance), style: 'good' }],
    payload: allowance,
    openFor: nextMidnightInConfigZone(gw) - Date.now(),
  });
}

/**
 * Tells a run's chat that the cost limit has paused work, and makes sure that each operator has a card to raise the
 * limit. The card goes to the run's chat for an operator who sent the task, and otherwise to their direct chat.
 */
function announcePause(gw: Gateway, run: Run) {
  const texts = budgetTexts[gw.language];
  const place = placeFor(gw, run);
  const sender = askerAt(place, run.sender);
  const chatsWithoutCard = operatorChatsWithoutCard(gw, place.channel);
  if (chatsWithoutCard.some((chat) => personOf(gw, chat) === personOf(gw, sender)))
    return offerToRaiseLimit(gw, place, run.sender);
  const isOperatorsRun = mayRaiseLimit(gw, sender);
  notify(gw, place, isRequeuedTurn(run) ? texts.turnPaused(isOperatorsRun) : texts.workPaused(isOperatorsRun));
  const [firstChat] = chatsWithoutCard;
  if (firstChat) offerToRaiseLimit(gw, firstChat, firstChat.chat.id, place.channel);
}

/**
 * Tells the chat that a newly queued run must wait for the daily cost limit. If an operator just sent the task, they
 * get a new card to raise the limit.
 */
export function explainBudgetWait(gw: Gateway, run: Run) {
  const place = placeFor(gw, run);
  const wasJustSent = run.origin !== 'schedule' && !isRequeuedTurn(run);
  if (wasJustSent && mayRaiseLimit(gw, askerAt(place, run.sender))) offerToRaiseLimit(gw, place, run.sender);
  else announcePause(gw, run);
}

function showStatesOfOpenRuns(gw: Gateway) {
  for (const session of new Set(allOpenRuns(gw).map((run) => run.session))) showSessionState(gw, session);
}

function pauseWork(gw: Gateway, cost: CostAndLimit, cause?: Run) {
  setPausedDay(gw, today(gw));
  audit(gw, 'budget.paused', { session: cause?.session, run: cause?.id }, cost);
  const openRuns = allOpenRuns(gw);
  if (!cause) for (const run of openRuns.filter(isRunning)) pauseTurnSoon(gw, run);
  // Announce the pause once per session. A session with a running turn is told later, if that turn gets cut off.
  const waitingRuns = openRuns.filter((run) => !isRunning(run));
  const runsBySession = new Map([cause ?? [], waitingRuns].flat().map((run) => [run.session, run]));
  for (const run of runsBySession.values()) announcePause(gw, run);
  showStatesOfOpenRuns(gw);
}

function resumeWork(gw: Gateway) {
  setPausedDay(gw, '');
  audit(gw, 'budget.resumed', {});
  withdrawBudgetCards(gw, budgetTexts[gw.language].resumed);
  startQueues(gw);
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
  setTimer(gw, 'budget.midnight', '', nextMidnightInConfigZone(gw));
}
