// What the chat is told when a turn ends.

import { runTexts } from '../../../shared/texts/runs.ts';
import type { FactOf } from '../../../shared/wire/frames.ts';
import type { SessionInfo } from '../../../shared/wire/runner.ts';
import { reviewFork } from '../forks/card.ts';
import type { Gateway } from '../gateway.ts';
import { observe } from '../memory/observe.ts';
import { release } from '../outbox/dispatch.ts';
import { type Content, neverLeft, notify, type OutboxRow, send } from '../outbox/outbox.ts';
import { bootOf, RUNNER } from '../peers/peers.ts';
import { agentOf, infoOf, noteInfo } from '../sessions/agent.ts';
import { placeFor, placeOf, type Session, sessionById } from '../sessions/sessions.ts';
import { endRun, withdrawRequests } from './end.ts';
import { offerMedia } from './media.ts';
import { offerRetry } from './retry.ts';
import { findRun, type Run, runningRuns } from './runs.ts';

/** An agent reports what its session has cost so far, and may start again from zero when it restarts. */
function noteCost(gw: Gateway, run: Run, session: Session, info: SessionInfo) {
  const total = info.usage?.cost;
  if (!total) return;
  const before = infoOf(session).usage?.cost?.amount ?? 0;
  const cost = total.amount >= before ? total.amount - before : total.amount;
  gw.db.run`UPDATE runs SET cost = ${cost}, currency = ${total.currency} WHERE id = ${run.id}`;
}

/** An agent changes its own mode, as when its plan is approved. A pick made during the run still stands. */
function followMode(gw: Gateway, run: Run, session: Session, { mode }: SessionInfo) {
  if (mode?.current && session.mode === run.mode && agentOf(gw, session) === run.agent)
    gw.db.run`UPDATE sessions SET mode = ${mode.current} WHERE id = ${session.id}`;
}

export function finishRun(gw: Gateway, ended: FactOf<'run.ended'>) {
  const run = findRun(gw, ended.run);
  if (run?.state !== 'running') return;
  const texts = runTexts[gw.language];
  const session = sessionById(gw, run.session);
  const place = placeOf(session);
  const { answer, files, problem, info = {} } = ended;
  const state = run.stopping === 'parked' || ended.outcome !== 'done' ? (run.stopping ?? ended.outcome) : 'done';

  withdrawRequests(gw, run);
  if (answer.text.trim() || files?.length) {
    const kind = state === 'done' ? 'answer' : 'notice';
    send(gw, place, { ...answer, files, kind }, { run: run.id });
    offerMedia(gw, run, answer.text, answer.whole);
  } else if (state === 'done' && run.origin !== 'agent') send(gw, place, { kind: 'answer', text: texts.doneInSilence });

  const unasked: string[] = JSON.parse(run.unasked);
  if (unasked.length) notify(gw, place, texts.unasked(unasked));
  if (state === 'done' && problem) notify(gw, place, problem);
  if (state === 'cancelled' && !problem) notify(gw, place, texts.stopped);
  else if (state !== 'done' && state !== 'parked') offerRetry(gw, run, texts.ended(state, problem));

  if (state === 'done') observe(gw, run, ended);
  noteCost(gw, run, session, info);
  noteInfo(gw, session, info);
  followMode(gw, run, session, info);
  endRun(gw, run, state);
  if (state === 'done') reviewFork(gw, run.workspace);
}

/** The runner has restarted. A run that it may have begun is never begun again unasked. */
export function loseRuns(gw: Gateway) {
  const dropped = gw.db
    .all<OutboxRow>`DELETE FROM outbox WHERE peer = ${RUNNER} AND boot != ${bootOf(gw, RUNNER)} RETURNING *`;
  for (const { id, content } of dropped) {
    const { order } = gw.vault.open<Content>(content);
    if (order.type === 'start' && neverLeft.has(id)) {
      gw.db.run`UPDATE runs SET state = 'queued' WHERE id = ${order.run} AND stopping IS NULL`;
    }
    gw.afterCommit(() => release(id));
  }
  const problem = runTexts[gw.language].runnerDied;
  for (const { id } of runningRuns(gw)) {
    finishRun(gw, { type: 'run.ended', run: id, outcome: 'interrupted', answer: { text: '' }, problem });
  }
}

export function showEvidence(gw: Gateway, evidence: FactOf<'run.evidence'>) {
  const run = findRun(gw, evidence.run);
  if (!run?.endedAt || !run.startedAt) return;
  const cost = run.cost && run.currency ? { amount: run.cost, currency: run.currency } : undefined;
  const line = runTexts[gw.language].evidence({ ...evidence, ms: run.endedAt - run.startedAt, cost });
  notify(gw, placeFor(gw, run), line);
}
