// Holds the tasks of an agent that is at its usage limit, and lets them go on.

import { withdrawQuietly } from '../../core/choices/close.ts';
import { openChoices } from '../../core/choices/store.ts';
import { agentOf } from '../../core/conversations/agent.ts';
import { sessionById } from '../../core/conversations/store.ts';
import { showState } from '../../core/conversations/threads.ts';
import { isRunning } from '../../core/runs/lookup.ts';
import { startNext } from '../../core/runs/queue.ts';
import type { Run } from '../../core/runs/store.ts';
import { allOpenRuns, updateRun } from '../../core/runs/store.ts';
import { audit } from '../../kernel/audit/audit.ts';
import type { Gateway } from '../../kernel/context.ts';
import { clearTimer } from '../../kernel/timers/store.ts';
import { deleteLimit, findLimit } from './store.ts';
import { limitTexts } from './texts.ts';

export const LIMIT_CARD_KIND = 'usageLimit';

const agentOfRun = (gw: Gateway, run: Run) => agentOf(gw, sessionById(gw, run.session));

export const limitOn = (gw: Gateway, run: Run) => findLimit(gw, agentOfRun(gw, run));

export const waitingRunsOf = (gw: Gateway, agent: string) =>
  allOpenRuns(gw).filter((run) => !isRunning(run) && agentOfRun(gw, run) === agent);

/** A card's digest is its agent's id. */
export const openCardsOf = (gw: Gateway, agent: string) =>
  openChoices(gw, { kind: LIMIT_CARD_KIND }).filter(({ digest }) => digest === agent);

/** Shows the runs as paused. A run that another limit has paused keeps that reason. */
export function markHeld(gw: Gateway, runs: Run[]) {
  for (const run of runs.filter(({ pauseReason }) => !pauseReason)) {
    updateRun(gw, run.id, { pauseReason: 'usage' });
    showState(gw, run.session);
  }
}

export function release(gw: Gateway, runs: Run[]) {
  for (const run of runs.filter(({ pauseReason }) => pauseReason === 'usage'))
    updateRun(gw, run.id, { pauseReason: null });
  for (const workspace of new Set(runs.map((run) => run.workspace))) startNext(gw, workspace);
  for (const { session } of runs) showState(gw, session);
}

export function liftLimit(gw: Gateway, agent: string, actor?: string) {
  audit(gw, 'limit.lifted', { actor }, { agent });
  deleteLimit(gw, agent);
  clearTimer(gw, 'usageLimit', agent);
  for (const card of openCardsOf(gw, agent)) withdrawQuietly(gw, card, limitTexts[gw.language].continuing);
  release(gw, waitingRunsOf(gw, agent));
}
