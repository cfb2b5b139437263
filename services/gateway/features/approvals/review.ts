// Judges a run's undecided requests again, after a grant was made or one of its cards was closed.

import { withdraw } from '../../core/choices/close.ts';
import { findChoice, openChoicesOfRun } from '../../core/choices/store.ts';
import { showState } from '../../core/conversations/threads.ts';
import { findLiveRun } from '../../core/runs/lookup.ts';
import type { Run } from '../../core/runs/store.ts';
import type { Gateway } from '../../kernel/context.ts';
import { unseal } from '../../kernel/store/sealed.ts';
import { scheduleReview } from './grants/lifecycle.ts';
import { judge } from './grants/policy.ts';
import { situationOf } from './grants/situation.ts';
import { allowWithoutCard, askPermission, decideWithoutCard, permissionChoice } from './permission.ts';
import { askQuestions } from './questions.ts';
import { deleteQueuedRequest, hasQueuedRequests, queuedRequestsOf } from './store.ts';
import { approvalTexts } from './texts.ts';
import { hasRoomForCard } from './waiting.ts';

function closeCardsThatGrantsCover(gw: Gateway, run: Run) {
  const situation = situationOf(gw, run);
  for (const choice of openChoicesOfRun(gw, run.id)) {
    if (choice.kind !== permissionChoice.name || !choice.payload || choice.expiresAt <= situation.now) continue;
    const { assessed, ...request } = unseal(gw, permissionChoice.payload, choice.payload);
    const verdict = assessed && judge(assessed, situation);
    if (!assessed || verdict?.action !== 'allow') continue;
    withdraw(gw, choice, approvalTexts[gw.language].coveredByGrant, 'covered');
    allowWithoutCard(gw, run, request, assessed, verdict.grants);
  }
}

function advanceQueue(gw: Gateway, run: Run) {
  for (const queued of queuedRequestsOf(gw, run.id)) {
    const { id } = queued;
    const wasDecided = 'permission' in queued && decideWithoutCard(gw, run, id, queued.permission);
    if (!wasDecided && !hasRoomForCard(gw, run)) continue;
    deleteQueuedRequest(gw, id);
    if (wasDecided) continue;
    if ('permission' in queued) askPermission(gw, run, id, queued.permission);
    else askQuestions(gw, run, id, queued.questions);
  }
}

export function reviewRequests(gw: Gateway, runId: string) {
  const run = findLiveRun(gw, runId);
  if (!run) return;
  closeCardsThatGrantsCover(gw, run);
  advanceQueue(gw, run);
  showState(gw, run.session);
}

/** Gives the place of a closed card to the run's next queued request. */
export function reviewIfRequestsAreQueued(gw: Gateway, closedChoiceId: string) {
  const runId = findChoice(gw, closedChoiceId)?.run;
  if (runId && hasQueuedRequests(gw, runId)) scheduleReview(gw, runId);
}
