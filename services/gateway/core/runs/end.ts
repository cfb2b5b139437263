// Stopping a run, and what happens when one ends.

import { actorOf } from '../../../../shared/schema/actor.ts';
import type { EndState } from '../../../../shared/schema/rows.ts';
import type { RequestOf } from '../../../../shared/wire/messages.ts';
import { audit } from '../../kernel/audit/audit.ts';
import type { Gateway } from '../../kernel/context.ts';
import { orderRunner } from '../../kernel/outbox/orders.ts';
import type { Place } from '../../kernel/outbox/place.ts';
import { DAY } from '../../kernel/time.ts';
import { setTimer } from '../../kernel/timers/timers.ts';
import { withdraw } from '../choices/close.ts';
import { openChoicesOfRun } from '../choices/store.ts';
import { notify, orderAside } from '../conversations/messages.ts';
import { placeFor } from '../conversations/sessions.ts';
import { conversationTexts } from '../conversations/texts.ts';
import { showState } from '../conversations/threads.ts';
import { mayUse } from '../workspaces/workspaces.ts';
import { isRunning, subjectOf } from './lookup.ts';
import { removePreview } from './progress.ts';
import { startNext } from './queue.ts';
import { runOfStopButton } from './stop-button.ts';
import type { Run } from './store.ts';
import { findRun, forgetTask, openRunsFrom, setRunState, updateRun } from './store.ts';
import { runTexts } from './texts.ts';

declare module '../../kernel/context.ts' {
  interface Module {
    /** `run` is as it was just before, with its task. `report` is the runner's, if the run got that far. */
    onRunEnded?(gw: Gateway, run: Run, state: EndState, report?: RequestOf<'run.ended'>): void;
  }
}

/** How long a run that did not finish can be retried. */
export const RETRY_MS = DAY;

export function withdrawRequests(gw: Gateway, run: Run) {
  for (const choice of openChoicesOfRun(gw, run.id))
    if (choice.request) withdraw(gw, choice, runTexts[gw.language].runEnded);
}

/** Asks the runner to end a turn. The run ends when the runner says that it has, in the state that was first asked for. */
export function stopRun(gw: Gateway, run: Run, as: NonNullable<Run['stopping']>) {
  orderRunner(gw, { type: 'cancel', run: run.id });
  updateRun(gw, run.id, { stopping: run.stopping ?? as });
  withdrawRequests(gw, run);
}

/** For when something that the run reported could not be handled. Its agent, or its queue, would wait for ever. */
export function abandonRun(gw: Gateway, id: string) {
  const run = findRun(gw, id);
  if (run?.state !== 'running') return;
  notify(gw, placeFor(gw, run), conversationTexts[gw.language].seeLogs);
  stopRun(gw, run, 'cancelled');
}

interface Ending {
  retriable?: boolean;
  report?: RequestOf<'run.ended'>;
}

/** Records the run's end and lets the next one start. */
export function endRun(gw: Gateway, run: Run, state: EndState, { retriable = state !== 'done', report }: Ending = {}) {
  const endedAt = Date.now();
  setRunState(gw, run.id, state, { endedAt });
  audit(gw, 'run.ended', subjectOf(run), { state });
  if (retriable) setTimer(gw, 'retry', run.id, endedAt + RETRY_MS);
  else forgetTask(gw, run.id);
  for (const module of gw.modules) module.onRunEnded?.(gw, run, state, report);
  removePreview(gw, run);
  startNext(gw, run.workspace);
  showState(gw, run.session);
}

/** Takes a run that has not started out of the queue for good. */
export function dropRun(gw: Gateway, run: Run) {
  endRun(gw, run, 'cancelled', { retriable: false });
}

/** Stops a room's runs in the workspaces that it may no longer use. */
export function endRunsOutsideBinding(gw: Gateway, room: Place) {
  const outside = openRunsFrom(gw, room).filter(({ workspace }) => !mayUse(gw, room, workspace));
  // From the back of the queue, so that ending one starts none of the others.
  for (const run of outside.toSorted((a, b) => a.urgent - b.urgent || b.seq - a.seq)) {
    if (isRunning(run)) stopRun(gw, run, 'cancelled');
    else dropRun(gw, run);
  }
}

/** Undefined if the tap is not on a Stop button. */
export function stopByTap(gw: Gateway, { chat, sender, data, message }: RequestOf<'tap'>, channel: string) {
  const texts = runTexts[gw.language];
  const run = runOfStopButton(gw, channel, chat.id, data);
  if (!run) return undefined;
  // A progress message whose id was lost in a crash becomes known only by a tap on it.
  if (message && message !== run.preview) orderAside(gw, { channel, chat }, { type: 'remove', to: { chat }, message });
  if (!isRunning(run)) return { text: texts.alreadyEnded };
  audit(gw, 'run.stop', { ...subjectOf(run), actor: actorOf(channel, sender.id) });
  stopRun(gw, run, 'cancelled');
  return { text: texts.stopping };
}
