// When an agent reaches its account's usage limit, its tasks wait in their queues instead of failing one by one.

import { lines } from '../../../../shared/markdown/write.ts';
import type { RequestOf } from '../../../../shared/wire/messages.ts';
import { withdrawQuietly } from '../../core/choices/close.ts';
import { placeOfChoice } from '../../core/choices/kind.ts';
import { notify } from '../../core/conversations/messages.ts';
import { placeFor } from '../../core/conversations/sessions.ts';
import { isRunning } from '../../core/runs/lookup.ts';
import { retry } from '../../core/runs/retry.ts';
import type { Run } from '../../core/runs/store.ts';
import { audit } from '../../kernel/audit/audit.ts';
import type { Gateway, Module } from '../../kernel/context.ts';
import { setTimer } from '../../kernel/timers/timers.ts';
import { describeLimit, hasReset, isInChat, limitChoice, offerWaysOn } from './card.ts';
import { liftLimit, limitOn, markHeld, openCardsOf, waitingRunsOf } from './hold.ts';
import type { Limit } from './store.ts';
import { allLimits, findLimit, insertLimit } from './store.ts';
import { limitTexts } from './texts.ts';

const hasCardInChat = (gw: Gateway, { agent }: Limit, run: Run) =>
  openCardsOf(gw, agent).some((card) => isInChat(gw, run, placeOfChoice(card)));

/** Offers one card in each chat that has tasks waiting, and no card yet. */
function tellWaitingChats(gw: Gateway, limit: Limit) {
  for (const run of waitingRunsOf(gw, limit.agent)) if (!hasCardInChat(gw, limit, run)) offerWaysOn(gw, limit, run);
}

function holdAgent(gw: Gateway, run: Run, agent: string, report: RequestOf<'run.ended'>) {
  if (!report.limit) return;
  const { name, alternatives } = report.limit;
  // If a reset time that has passed were believed, the task would be tried again and again.
  const resetsAt = (report.limit.resetsAt ?? 0) > Date.now() ? report.limit.resetsAt : undefined;
  if (!findLimit(gw, agent)) {
    audit(gw, 'limit.reached', { session: run.session, run: run.id }, { agent, resetsAt });
    insertLimit(gw, { agent, name, resetsAt, alternatives: JSON.stringify(alternatives) });
    if (resetsAt) setTimer(gw, 'usageLimit', agent, resetsAt);
  }
  retry(gw, run, { urgent: true, pauseReason: 'usage' });
  markHeld(gw, waitingRunsOf(gw, agent));
  const limit = findLimit(gw, agent);
  if (limit && !limit.continuesAt) tellWaitingChats(gw, limit);
}

/** At the reset, the tasks go on if a person has asked for that. Otherwise their chats are offered Continue. */
function onResetTime(gw: Gateway, agent: string) {
  const limit = findLimit(gw, agent);
  if (!limit) return;
  if (limit.continuesAt || !waitingRunsOf(gw, agent).length) return liftLimit(gw, agent);
  for (const card of openCardsOf(gw, agent)) withdrawQuietly(gw, card, limitTexts[gw.language].hasReset(limit.name));
  tellWaitingChats(gw, limit);
}

/** A task that a person sends after the reset lets all go on. Before it, the task waits with the others. */
function onRunAdded(gw: Gateway, run: Run) {
  const limit = !isRunning(run) && !run.pauseReason && limitOn(gw, run);
  if (!limit) return;
  if (hasReset(limit) && run.origin !== 'schedule') return liftLimit(gw, limit.agent);
  markHeld(gw, [run]);
  if (limit.continuesAt || hasCardInChat(gw, limit, run)) notify(gw, placeFor(gw, run), describeLimit(gw, limit));
  else offerWaysOn(gw, limit, run);
}

export const usageLimits: Module = {
  choices: [limitChoice],
  timers: { usageLimit: onResetTime },
  calendarTimers: ['usageLimit'],
  startGate: (gw, run) => (limitOn(gw, run) ? 'wait' : 'go'),
  onRunAdded,
  onRunEnded(gw, run, state, report) {
    if (state === 'parked' && report && run.agent && !run.stopping) holdAgent(gw, run, run.agent, report);
  },
  describeStatus: (gw) => lines(...allLimits(gw).map((limit) => describeLimit(gw, limit))),
};
