// Text that is typed while its session's task runs is queued as the next task. It was often meant for the running one,
// so its notice offers to send it now, to reject the open request with it, or to remove it.

import * as z from 'zod/v4';
import { paragraphs } from '../../../../shared/markdown/write.ts';
import { decide, withdrawQuietly } from '../../core/choices/close.ts';
import type { Option } from '../../core/choices/kind.ts';
import { choiceKind } from '../../core/choices/kind.ts';
import { offer } from '../../core/choices/offer.ts';
import { findChoice, openChoicesOfRun } from '../../core/choices/store.ts';
import { placeFor } from '../../core/conversations/sessions.ts';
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
  /** The run that was running when the text was typed, and the choice of the request that it had open. */
  payload: sealedAs(z.object({ runningRun: z.string(), request: z.string().optional() })),
  decide(gw, { run: queuedRunId, payload }, { by, value }) {
    const texts = followUpTexts[gw.language];
    const queuedRun = findRun(gw, queuedRunId);
    if (queuedRun?.state !== 'queued') return texts.started;
    const { prompt } = taskOf(gw, queuedRun);
    const runningRun = findLiveRun(gw, payload.runningRun);
    if (value === 'send') {
      if (!runningRun) return texts.taskHasEnded;
      steer(gw, runningRun, prompt);
    } else if (value === 'reject') {
      const request = findChoice(gw, payload.request);
      const isOpen = runningRun && request && !request.closedAt;
      if (!isOpen || decide(gw, request, { by, value: 'reject', typed: prompt })) return texts.requestHasClosed;
    }
    dropRun(gw, queuedRun);
    return value === 'remove' ? texts.removed : texts.sentNow;
  },
});

function offerToUseNow(gw: Gateway, run: Run, notice: string) {
  const texts = followUpTexts[gw.language];
  // A run that has no message of its own, such as a retry, was not just typed. Files cannot be sent in mid-turn.
  if (run.origin !== 'typed' || !run.sentAt || run.state !== 'queued' || taskOf(gw, run).mode) return false;
  const runningRun = openRunsIn(gw, run.workspace).find(
    ({ id, session, sender }) => session === run.session && sender === run.sender && findLiveRun(gw, id),
  );
  if (!runningRun || isAsk(runningRun)) return false;
  const [request, secondRequest] = openChoicesOfRun(gw, runningRun.id).filter(({ kind }) => kind === 'permission');
  // With several requests open, it is not clear which one the text is about.
  const rejectable = secondRequest ? undefined : request;
  const options: Option[] = [
    { value: 'send', label: texts.sendButton },
    { value: 'remove', label: texts.removeButton },
  ];
  offer(gw, followUpChoice, {
    place: placeFor(gw, run),
    principal: run.sender,
    run: run.id,
    text: paragraphs(notice, rejectable && texts.requestIsOpen),
    options: rejectable ? [{ value: 'reject', label: texts.rejectButton }, ...options] : options,
    payload: { runningRun: runningRun.id, request: rejectable?.id },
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
