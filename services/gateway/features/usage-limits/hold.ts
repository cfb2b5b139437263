// Keeps the tasks of an agent that is at its usage limit in their queues, and releases them when the limit is lifted.

import { withdrawQuietly } from '../../core/choices/close.ts';
import { placeOfChoice } from '../../core/choices/kind.ts';
import type { ChoiceRow } from '../../core/choices/store.ts';
import { openChoices } from '../../core/choices/store.ts';
import { agentOf } from '../../core/conversations/agent.ts';
import { sessionById } from '../../core/conversations/store.ts';
import { showSessionState } from '../../core/conversations/threads.ts';
import { isRunFromChat, isRunning } from '../../core/runs/lookup.ts';
import { startQueues } from '../../core/runs/queue.ts';
import type { Run } from '../../core/runs/store.ts';
import { allOpenRuns, updateRun } from '../../core/runs/store.ts';
import { audit } from '../../kernel/audit/audit.ts';
import type { Gateway } from '../../kernel/context.ts';
import { clearTimer } from '../../kernel/timers/store.ts';
import { allLimits, deleteLimit, findLimit } from './store.ts';
import { limitTexts } from './texts.ts';

export const LIMIT_CARD_KIND = 'usageLimit';

/**
 * Names an agent on the run's machine, as in `laptop:my-agent`. A limit is stored under that name, since each machine
 * may use an account of its own.
 */
export const agentOnMachineOf = ({ machine }: Run, agent: string) => (machine ? `${machine}:${agent}` : agent);

const agentOfRun = (gw: Gateway, run: Run) => agentOnMachineOf(run, agentOf(gw, sessionById(gw, run.session)));

export const findLimitOfRun = (gw: Gateway, run: Run) => findLimit(gw, agentOfRun(gw, run));

export const waitingRunsOf = (gw: Gateway, agent: string) =>
  allOpenRuns(gw).filter((run) => !isRunning(run) && agentOfRun(gw, run) === agent);

/** The open cards about this agent's usage limit. Such a card stores the agent's id as its digest. */
export const openCardsOf = (gw: Gateway, agent: string) =>
  openChoices(gw, { kind: LIMIT_CARD_KIND }).filter(({ digest }) => digest === agent);

/** Whether the card is for this run's sender, in this run's chat. */
export function isCardFor(gw: Gateway, card: ChoiceRow, run: Run) {
  return card.principal === run.sender && isRunFromChat(gw, run, placeOfChoice(card));
}

/**
 * Marks each waiting run as paused if its agent is at its usage limit, and clears the mark if not. Returns the newly
 * marked runs. A run that is paused for another reason, such as the budget, is left alone.
 */
export function markHeldRuns(gw: Gateway) {
  const newlyHeldRuns: Run[] = [];
  for (const run of allOpenRuns(gw).filter((openRun) => !isRunning(openRun))) {
    const isHeld = Boolean(findLimitOfRun(gw, run));
    if (run.pauseReason !== (isHeld ? null : 'usage')) continue;
    updateRun(gw, run.id, { pauseReason: isHeld ? 'usage' : null });
    showSessionState(gw, run.session);
    if (isHeld) newlyHeldRuns.push(run);
  }
  return newlyHeldRuns;
}

function forgetLimit(gw: Gateway, agent: string, actor?: string) {
  audit(gw, 'limit.lifted', { actor }, { agent });
  deleteLimit(gw, agent);
  clearTimer(gw, 'usageLimit', agent);
}

/**
 * Withdraws each card that has no waiting task left, and deletes each limit that has none. The agent's next task then
 * starts normally, and finds out whether the limit still applies.
 */
export function dropUnusedLimits(gw: Gateway) {
  for (const { agent } of allLimits(gw)) {
    const waitingRuns = waitingRunsOf(gw, agent);
    for (const card of openCardsOf(gw, agent))
      if (!waitingRuns.some((run) => isCardFor(gw, card, run)))
        withdrawQuietly(gw, card, limitTexts[gw.language].nothingWaits);
    if (!waitingRuns.length) forgetLimit(gw, agent);
  }
}

export function liftLimit(gw: Gateway, agent: string, actor?: string) {
  forgetLimit(gw, agent, actor);
  for (const card of openCardsOf(gw, agent)) withdrawQuietly(gw, card, limitTexts[gw.language].continuing);
  markHeldRuns(gw);
  startQueues(gw);
}
