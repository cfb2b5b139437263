// When an agent reaches its account's usage limit, its tasks wait in their queues instead of failing one by one.

import { lines } from '../../../../shared/markdown/write.ts';
import type { RequestOf } from '../../../../shared/wire/messages.ts';
import { withdrawQuietly } from '../../core/choices/close.ts';
import { notify } from '../../core/conversations/messages.ts';
import { placeFor } from '../../core/conversations/sessions.ts';
import { isRunning } from '../../core/runs/lookup.ts';
import { startQueues } from '../../core/runs/queue.ts';
import { retry } from '../../core/runs/retry.ts';
import type { Run } from '../../core/runs/store.ts';
import { audit } from '../../kernel/audit/audit.ts';
import type { Gateway, Module } from '../../kernel/context.ts';
import { setTimer } from '../../kernel/timers/timers.ts';
import { describeLimit, hasReset, limitChoice, offerLimitCard } from './card.ts';
import {
  agentOnMachineOf,
  dropUnusedLimits,
  findLimitOfRun,
  isCardFor,
  liftLimit,
  markHeldRuns,
  openCardsOf,
  waitingRunsOf,
} from './hold.ts';
import type { LimitRow } from './store.ts';
import { allLimits, findLimit, insertLimit } from './store.ts';
import { limitTexts } from './texts.ts';

const hasCard = (gw: Gateway, { agent }: LimitRow, run: Run) =>
  openCardsOf(gw, agent).some((card) => isCardFor(gw, card, run));

/** Offers the limit's card to the sender of each run, unless they already have one open in that run's chat. */
function offerCards(gw: Gateway, runs: Run[]) {
  for (const run of runs) {
    const limit = findLimitOfRun(gw, run);
    if (limit && !hasCard(gw, limit, run)) offerLimitCard(gw, limit, run);
  }
}

function holdAgent(gw: Gateway, run: Run, agent: string, report: RequestOf<'run.ended'>) {
  if (!report.limit) return;
  const { name, alternatives } = report.limit;
  // Ignore a reset time in the past, which would make the task retry in a loop.
  const resetsAt = (report.limit.resetsAt ?? 0) > Date.now() ? report.limit.resetsAt : undefined;
  if (!findLimit(gw, agent)) {
    audit(gw, 'limit.reached', { session: run.session, run: run.id }, { agent, resetsAt });
    insertLimit(gw, {
      agent,
      name: run.machine ? `${name} (${run.machine})` : name,
      resetsAt,
      alternatives: JSON.stringify(alternatives),
    });
    if (resetsAt) setTimer(gw, 'usageLimit', agent, resetsAt);
    // With no reset time, waiting may not help: the account may be out of credit. So show the agent's own message.
    else if (report.problem) notify(gw, placeFor(gw, run), report.problem);
  }
  // If the turn used no tool, clear `startedAt`, so that `retry` resends the prompt without a preface. A preface would
  // turn an agent's command, such as /compact, into plain text.
  retry(gw, report.tools?.length ? run : { ...run, startedAt: null }, { urgent: true, pauseReason: 'usage' });
  // The session may have been switched to another agent during the turn.
  markHeldRuns(gw);
  dropUnusedLimits(gw);
  offerCards(gw, waitingRunsOf(gw, agent));
}

/** At the reset, the tasks go on if a person has asked for that. Otherwise their chats are offered Continue. */
function onResetTime(gw: Gateway, agent: string) {
  const limit = findLimit(gw, agent);
  if (limit?.continuesAt) return liftLimit(gw, agent);
  if (!limit || !hasReset(limit)) return;
  for (const card of openCardsOf(gw, agent)) withdrawQuietly(gw, card, limitTexts[gw.language].hasReset(limit.name));
  offerCards(gw, waitingRunsOf(gw, agent));
}

/** A limit with no reset time is taken to be over once its cards have expired. */
const isOver = (gw: Gateway, limit: LimitRow) =>
  hasReset(limit) || (!limit.resetsAt && !limit.continuesAt && !openCardsOf(gw, limit.agent).length);

/** Lifts the limit if it is over and a person sent the new task. Otherwise the task waits with the agent's others. */
function onRunAdded(gw: Gateway, run: Run) {
  const limit = !isRunning(run) && !run.pauseReason && findLimitOfRun(gw, run);
  if (!limit) return;
  if (isOver(gw, limit) && run.origin !== 'schedule') return liftLimit(gw, limit.agent);
  markHeldRuns(gw);
  if (hasCard(gw, limit, run)) notify(gw, placeFor(gw, run), describeLimit(gw, limit));
  else offerLimitCard(gw, limit, run);
}

/** Holds or releases the waiting tasks whose agent has changed. */
function followAgentChanges(gw: Gateway) {
  offerCards(gw, markHeldRuns(gw));
  dropUnusedLimits(gw);
  startQueues(gw);
}

/**
 * Schedules `followAgentChanges`, since a config edit may give a workspace another agent. It runs from a timer, so that
 * every feature has applied the edit before any task starts.
 */
function followAgentChangesSoon(gw: Gateway) {
  if (allLimits(gw).length) setTimer(gw, 'usageLimit.review', '', Date.now());
}

export const usageLimits: Module = {
  choices: [limitChoice],
  timers: { usageLimit: onResetTime, 'usageLimit.review': followAgentChanges },
  calendarTimers: ['usageLimit'],
  startGate: (gw, run) => (findLimitOfRun(gw, run) ? 'wait' : 'go'),
  onRunAdded,
  onRunEnded(gw, run, state, report) {
    if (!isRunning(run)) dropUnusedLimits(gw);
    else if (state === 'parked' && report && run.agent && !run.stopping)
      holdAgent(gw, run, agentOnMachineOf(run, run.agent), report);
  },
  onAgentSwitched: followAgentChanges,
  onConfigChanged: followAgentChangesSoon,
  onStart: followAgentChangesSoon,
  describeStatus: (gw) => lines(...allLimits(gw).map((limit) => describeLimit(gw, limit))),
};
