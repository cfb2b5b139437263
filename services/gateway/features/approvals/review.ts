// Applies the policy again to a run's undecided permission requests. A new grant may now allow them, or a closed card
// may have made room for another.

import { withdraw } from '../../core/choices/close.ts';
import { findChoice, openChoicesOfRun } from '../../core/choices/store.ts';
import { showSessionState } from '../../core/conversations/threads.ts';
import { findLiveRun } from '../../core/runs/lookup.ts';
import type { Run } from '../../core/runs/store.ts';
import type { Gateway } from '../../kernel/context.ts';
import { unseal } from '../../kernel/store/sealed.ts';
import { scheduleReview } from './grants/lifecycle.ts';
import { judge } from './grants/policy.ts';
import { policyContextOf } from './grants/policy-context.ts';
import { allowWithoutCard, askPermission, decideWithoutCard, permissionChoice } from './permission.ts';
import { askQuestions } from './questions.ts';
import { deleteQueuedRequest, hasQueuedRequests, queuedRequestsOf } from './store.ts';
import { approvalTexts } from './texts.ts';
import { hasRoomForCard } from './waiting.ts';

function closeCardsThatGrantsCover(gw: Gateway, run: Run) {
  const policyContext = policyContextOf(gw, run);
  for (const choice of openChoicesOfRun(gw, run.id)) {
    if (choice.kind !== permissionChoice.name || !choice.payload || choice.expiresAt <= policyContext.now) continue;
    const { assessed, ...request } = unseal(gw, permissionChoice.payload, choice.payload);
    const verdict = assessed && judge(assessed, policyContext);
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
    deleteQueuedRequest(gw, id, run.machine);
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
  showSessionState(gw, run.session);
}

/** A run may have only a few cards open. When a card closes, this lets the run's next queued request get its card. */
export function reviewIfRequestsAreQueued(gw: Gateway, closedChoiceId: string) {
  const runId = findChoice(gw, closedChoiceId)?.run;
  if (runId && hasQueuedRequests(gw, runId)) scheduleReview(gw, runId);
}
