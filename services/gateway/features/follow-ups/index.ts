// Text that is typed while its session has a task running is queued as the next task. Such text is often meant for the
// running task, so the notice that it is queued has three buttons: send it to the agent now, reject the open permission
// request with it as the note, or remove it from the queue.

import * as z from 'zod/v4';
import { paragraphs } from '../../../../shared/markdown/write.ts';
import { noteIfEditable, withdrawQuietly } from '../../core/choices/close.ts';
import { decide } from '../../core/choices/decide.ts';
import type { Option } from '../../core/choices/kind.ts';
import { choiceKind } from '../../core/choices/kind.ts';
import { offer } from '../../core/choices/offer.ts';
import { findChoice, findDelivery, openChoicesOfRun } from '../../core/choices/store.ts';
import { isAwaited } from '../../core/choices/voters.ts';
import { placeFor } from '../../core/conversations/sessions.ts';
import { findPerson } from '../../core/people/access.ts';
import { dropRun } from '../../core/runs/end.ts';
import { findLiveRun, isAsk } from '../../core/runs/lookup.ts';
import { steer } from '../../core/runs/steer.ts';
import type { Run } from '../../core/runs/store.ts';
import { findRun, openRunsIn, taskOf } from '../../core/runs/store.ts';
import type { Gateway, Module } from '../../kernel/context.ts';
import { sealedAs } from '../../kernel/store/sealed.ts';
import { followUpTexts } from './texts.ts';

const followUpChoice = choiceKind({
  name: 'followUp',
  /** The ids of the run that was running when the text was typed, and of that run's open permission choice. */
  payload: sealedAs(z.object({ runningRun: z.string(), request: z.string().optional() })),
  decide(gw, { run: queuedRunId, payload, place }, { by, value }) {
    const texts = followUpTexts[gw.language];
    const queuedRun = findRun(gw, queuedRunId);
    if (queuedRun?.state !== 'queued') return texts.started;
    const { prompt } = taskOf(gw, queuedRun);
    const runningRun = findLiveRun(gw, payload.runningRun);
    if (value === 'send') {
      if (!runningRun) return texts.taskHasEnded;
      steer(gw, runningRun, prompt);
    } else if (value === 'reject') {
      const requestCard = findDelivery(gw, payload.request);
      const isOpen = runningRun && requestCard && !findChoice(gw, payload.request)?.closedAt;
      if (!isOpen || decide(gw, requestCard, { by, value: 'reject', typed: prompt })) return texts.requestHasClosed;
    }
    dropRun(gw, queuedRun);
    return value === 'remove' ? texts.removed : noteIfEditable(gw, place, texts.sentNow);
  },
});

function offerToUseNow(gw: Gateway, run: Run, notice: string) {
  const texts = followUpTexts[gw.language];
  // Make the offer only for a plain typed message. A retry has no `sentAt`, a task with files is still `preparing`, and
  // a /plan has a `mode`.
  if (run.origin !== 'typed' || !run.sentAt || run.state !== 'queued' || taskOf(gw, run).mode) return false;
  const runningRun = openRunsIn(gw, run.workspace).find(
    ({ id, session, sender }) => session === run.session && sender === run.sender && findLiveRun(gw, id),
  );
  if (!runningRun || isAsk(runningRun)) return false;
  const [request, secondRequest] = openChoicesOfRun(gw, runningRun.id).filter(({ kind }) => kind === 'permission');
  // With several requests open, it is not clear which one the text is about.
  const sender = findPerson(gw, placeFor(gw, run).channel, run.sender);
  const requestToReject = request && !secondRequest && isAwaited(gw, request, sender) ? request : undefined;
  const options: Option[] = [
    { value: 'send', label: texts.sendButton },
    { value: 'remove', label: texts.removeButton },
  ];
  offer(gw, followUpChoice, {
    place: placeFor(gw, run),
    principal: run.sender,
    run: run.id,
    text: paragraphs(notice, requestToReject && texts.requestIsOpen(requestToReject.summary.replace(/\n.*/s, ''))),
    options: requestToReject ? [{ value: 'reject', label: texts.rejectButton }, ...options] : options,
    payload: { runningRun: runningRun.id, request: requestToReject?.id },
    quiet: true,
  });
  return true;
}

function closeOffer(gw: Gateway, run: Run, note: string) {
  for (const choice of openChoicesOfRun(gw, run.id))
    if (choice.kind === followUpChoice.name) withdrawQuietly(gw, choice, note);
}

export const followUps: Module = {
  choices: [followUpChoice],
  postQueuedNotice: offerToUseNow,
  onRunStarting(gw, run) {
    closeOffer(gw, run, followUpTexts[gw.language].started);
    return {};
  },
  onRunEnded(gw, run) {
    if (!run.startedAt) closeOffer(gw, run, followUpTexts[gw.language].removed);
  },
};
