import { addressingTexts } from '../../core/addressing/texts.ts';
import type { Command } from '../../core/conversations/command.ts';
import type { Incoming } from '../../core/conversations/incoming.ts';
import { authorOf } from '../../core/conversations/incoming.ts';
import { notify } from '../../core/conversations/messages.ts';
import { workspaceAt } from '../../core/conversations/routing.ts';
import { placeFor } from '../../core/conversations/sessions.ts';
import { sessionById } from '../../core/conversations/store.ts';
import { conversationTexts } from '../../core/conversations/texts.ts';
import { isOperator } from '../../core/people/access.ts';
import { dropRun, stopRun } from '../../core/runs/end.ts';
import { isRunning, sessionForCommand, subjectOf } from '../../core/runs/lookup.ts';
import { isRunnerAcceptingRuns } from '../../core/runs/runner.ts';
import type { Run } from '../../core/runs/store.ts';
import { openRunsIn, openRunsOfChat } from '../../core/runs/store.ts';
import { runTexts } from '../../core/runs/texts.ts';
import { findSlugByName } from '../../core/workspaces/workspaces.ts';
import { audit } from '../../kernel/audit/audit.ts';
import type { Gateway } from '../../kernel/context.ts';
import { isRunFromChat } from './queue.ts';
import { taskTexts } from './texts.ts';

/**
 * The workspace that /stop means: the thread's, else one where this chat's task is running, else the one last picked.
 */
function workspaceToStop(gw: Gateway, message: Incoming) {
  const pickedWorkspace = workspaceAt(gw, message) ?? '';
  const runningRuns = openRunsOfChat(gw, message).filter(isRunning);
  if (message.thread || runningRuns.some(({ workspace }) => workspace === pickedWorkspace)) return pickedWorkspace;
  return runningRuns[0]?.workspace ?? pickedWorkspace;
}

/** Handles /stop when the first task in the queue has not started. Returns the reply. */
function dropWaitingRun(gw: Gateway, message: Incoming, run: Run) {
  const { stopped: stoppedText } = runTexts[gw.language];
  const isFromHere = isRunFromChat(gw, run, message);
  // A download that another channel never finishes would hold up the whole queue, so the operator may drop that too.
  const holdsUpQueue = run.state === 'preparing' && isOperator(gw, message.channel, message.sender.id);
  if (!isFromHere && !holdsUpQueue) return taskTexts[gw.language].nothingRuns;
  audit(gw, 'run.stop', { ...subjectOf(run), actor: authorOf(message) });
  dropRun(gw, run);
  if (!isFromHere) notify(gw, placeFor(gw, run), stoppedText);
  return stoppedText;
}

/** Whether /stop was sent where the run's "Stopped" message will appear, so that it needs no other reply. */
function willSeeStopMessage(gw: Gateway, message: Incoming, run: Run) {
  const isSameView = Boolean(message.thread) || !sessionById(gw, run.session).thread;
  return run.session === sessionForCommand(gw, message)?.id && isSameView && isRunnerAcceptingRuns(gw);
}

export const stopCommand: Command = {
  name: 'stop',
  argument: '[@workspace]',
  about: { en: 'Stop the running task in this workspace', id: 'Hentikan tugas yang berjalan di workspace ini' },
  neverWaits: true,
  run(gw, message, argument) {
    const texts = taskTexts[gw.language];
    const [name = ''] = argument.split(/\s/);
    const namedWorkspace = findSlugByName(gw, message, name);
    if (!namedWorkspace && name.startsWith('@')) return addressingTexts[gw.language].noSuchWorkspace(name);
    // Whatever else was typed, as in "/stop now", must not keep the task running.
    if (argument !== (namedWorkspace ? name : ''))
      notify(gw, message, conversationTexts[gw.language].wordsUnused('stop'));

    // A follow-up that is held behind a paused task is not about to run, so /stop leaves it alone.
    const activeRuns = openRunsIn(gw, namedWorkspace ?? workspaceToStop(gw, message)).filter(({ held }) => !held);
    const [firstRun] = activeRuns;
    if (!firstRun) return texts.nothingRuns;
    if (!isRunning(firstRun)) return dropWaitingRun(gw, message, firstRun);
    audit(gw, 'run.stop', { ...subjectOf(firstRun), actor: authorOf(message) });
    for (const run of activeRuns.filter(isRunning)) stopRun(gw, run, 'cancelled');
    return willSeeStopMessage(gw, message, firstRun) ? undefined : texts.stopping(firstRun.workspace);
  },
};
