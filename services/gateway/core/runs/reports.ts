// Handles what the runner reports about a run, such as its end, and passes the news on to the chat.

import { code, lines, md, paragraphs } from '../../../../shared/markdown/write.ts';
import type { EndState } from '../../../../shared/schema/rows.ts';
import type { RequestOf } from '../../../../shared/wire/messages.ts';
import type { SessionInfo } from '../../../../shared/wire/runner.ts';
import type { LongText } from '../../../../shared/wire/values.ts';
import { audit } from '../../kernel/audit/audit.ts';
import type { Gateway } from '../../kernel/context.ts';
import { type Machine, runnerOn } from '../../kernel/machines/routing.ts';
import { findAnnouncement } from '../../kernel/machines/store.ts';
import { dropOrdersForEarlierBoots } from '../../kernel/outbox/orders.ts';
import { agentOf, announceAgentContextLost, mergeSessionInfo } from '../conversations/agent.ts';
import { notify, send } from '../conversations/messages.ts';
import { placeFor, placeOf } from '../conversations/sessions.ts';
import type { Session } from '../conversations/store.ts';
import { findSession, sessionById, updateSession } from '../conversations/store.ts';
import { endRun, withdrawRequestCards } from './end.ts';
import { findLiveRun, subjectOf } from './lookup.ts';
import { offerContinue, offerRetry } from './retry.ts';
import type { Run } from './store.ts';
import { autoAllowedRequestsOf, findRun, lastStartedRunOf, runningRuns, setRunState } from './store.ts';
import { NAMES_IN_SUMMARY, runTexts, SUMMARY_NAME_CHARS } from './texts.ts';

declare module '../../kernel/context.ts' {
  interface Module {
    /** Changes how an agent's answer is shown in the chat. */
    editAnswer?(answer: LongText): LongText;
    /** Describes a run that finished with no answer. A module returns undefined for a run that it did not start. */
    describeSilentRun?(gw: Gateway, run: Run, report: RequestOf<'run.ended'>): string | undefined;
  }
}

/**
 * Saves the agent's current mode on the session, since an agent may change mode by itself (for example, after its plan
 * is approved). Does nothing if the user picked a mode or another agent during the run.
 */
function saveAgentMode(gw: Gateway, run: Run, session: Session, { mode }: SessionInfo) {
  if (mode?.current && session.mode === run.mode && agentOf(gw, session) === run.agent)
    updateSession(gw, session.id, { mode: mode.current });
}

/**
 * Decides the state in which a run ends. A turn that finished before its cancellation arrived counts as `done`. The
 * exception is a run that was paused for an unanswered card: it always ends as `parked`.
 */
function endStateOf(run: Run, { outcome, limit }: RequestOf<'run.ended'>): EndState {
  const hasUnansweredCard = run.stopping === 'parked' && !run.pauseReason;
  if (outcome === 'done' && !hasUnansweredCard) return 'done';
  return run.stopping ?? (limit ? 'parked' : outcome);
}

const describeSilentRun = (gw: Gateway, run: Run, report: RequestOf<'run.ended'>) =>
  gw.modules.map((module) => module.describeSilentRun?.(gw, run, report)).find(Boolean) ??
  runTexts[gw.language].doneWithoutAnswer;

function listAutoAllowedRequests(gw: Gateway, run: Run) {
  const texts = runTexts[gw.language];
  const names = autoAllowedRequestsOf(run);
  if (!names.length) return;
  const isShownInFull = names.length <= NAMES_IN_SUMMARY && names.every(({ length }) => length <= SUMMARY_NAME_CHARS);
  const folded = { text: lines(...names.map((name, index) => md`${index + 1}. ${code(name)}`)) };
  const message = isShownInFull
    ? { text: texts.autoAllowed(names) }
    : { text: texts.autoAllowedCount(names.length), folded };
  send(gw, placeFor(gw, run), { kind: 'notice', ...message });
}

function sendOutcomeToChat(gw: Gateway, run: Run, state: EndState, report: RequestOf<'run.ended'>) {
  const { narration, files, problem } = report;
  const answer = gw.modules.reduce((text, module) => module.editAnswer?.(text) ?? text, report.answer);
  const texts = runTexts[gw.language];
  const place = placeFor(gw, run);
  const folded = narration && { ...narration, text: paragraphs(texts.narrationHeading, narration.text) };
  const kind = state === 'done' ? 'answer' : 'notice';
  // If the agent hit its usage limit right away, its answer says only that. Skip it, since a card reports the limit.
  const isOnlyAboutLimit = report.limit?.resetsAt && !report.tools?.length && !answer.text.trim().includes('\n');
  if ((answer.text.trim() && !isOnlyAboutLimit) || files?.length)
    send(gw, place, { ...answer, folded, files, kind, verbatim: true }, { run: run.id });
  else if (state === 'done' && run.origin !== 'agent')
    send(gw, place, { kind: 'answer', text: describeSilentRun(gw, run, report) }, { run: run.id });
  listAutoAllowedRequests(gw, run);

  if (state === 'parked') {
    // Announce only a pause at the time limit. The budget feature, for example, announces its own pauses.
    const { runMinutes } = (run.machine && findAnnouncement(gw, run.machine)) || gw.config.limits;
    if (run.pauseReason === 'time') offerContinue(gw, run, texts.outOfTime(runMinutes));
  } else if (state === 'done') {
    if (problem) notify(gw, place, problem);
  } else if (state === 'cancelled' && !problem) notify(gw, place, texts.stopped);
  else offerRetry(gw, run, texts.ended(state, problem));
}

export function finishRun(gw: Gateway, runnersReport: RequestOf<'run.ended'>) {
  const run = findRun(gw, runnersReport.run);
  if (run?.state !== 'running') return;
  // If the gateway stopped the run for a reason of its own, it has stored that.
  const report = { ...runnersReport, problem: runnersReport.problem ?? run.problem ?? undefined };
  const session = sessionById(gw, run.session);
  const state = endStateOf(run, report);
  const { info = {} } = report;
  withdrawRequestCards(gw, run);
  sendOutcomeToChat(gw, run, state, report);
  mergeSessionInfo(gw, session, info);
  saveAgentMode(gw, run, session, info);
  endRun(gw, run, state, { report });
}

/** Finishes a run for which the runner will never send `run.ended`. */
export function finishRunWithoutReport(
  gw: Gateway,
  run: string,
  outcome: 'cancelled' | 'interrupted',
  problem?: string,
) {
  finishRun(gw, { type: 'run.ended', run, outcome, answer: { text: '' }, problem });
}

/**
 * Handles the runs that were running when a machine's runner restarted. A run whose `start` order never reached the old runner
 * is queued again. The others end as interrupted, and the chat is offered Retry.
 */
export function recoverFromRunnerRestart(gw: Gateway, machine: Machine) {
  for (const order of dropOrdersForEarlierBoots(gw, runnerOn(machine)))
    if (order.type === 'start' && findLiveRun(gw, order.run)) setRunState(gw, order.run, 'queued');
  for (const run of runningRuns(gw))
    if (run.machine === machine) finishRunWithoutReport(gw, run.id, 'interrupted', runTexts[gw.language].runnerDied);
}

export function onAgentSessionOpened(gw: Gateway, { session: id, agentSession, lost }: RequestOf<'session.opened'>) {
  const session = findSession(gw, id);
  if (!session) return;
  updateSession(gw, id, { agentSession, agentSessionOf: lastStartedRunOf(gw, id)?.agent, info: '{}' });
  if (!lost) return;
  announceAgentContextLost(gw, id);
  audit(gw, 'session.lost', { session: id });
  notify(gw, placeOf(session), runTexts[gw.language].freshStart);
}

export function onRunNotice(gw: Gateway, { run: id, text }: RequestOf<'run.notice'>) {
  const run = findRun(gw, id);
  if (run) notify(gw, placeFor(gw, run), text);
}

export function onRouteFallback(gw: Gateway, { run: id, text }: RequestOf<'run.fallback'>) {
  const run = findRun(gw, id);
  if (!run) return;
  audit(gw, 'run.fell', subjectOf(run), { workspace: run.workspace, agent: run.agent });
  notify(gw, placeFor(gw, run), text);
}
