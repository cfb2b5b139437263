import { paragraphs } from '../../../../shared/markdown/write.ts';
import { addressingTexts } from '../../core/addressing/texts.ts';
import type { Command } from '../../core/conversations/command.ts';
import { describeBackgroundWork } from '../../core/conversations/command.ts';
import type { Incoming } from '../../core/conversations/incoming.ts';
import { authorOf } from '../../core/conversations/incoming.ts';
import { notify } from '../../core/conversations/messages.ts';
import { workspaceAt } from '../../core/conversations/routing.ts';
import { placeFor } from '../../core/conversations/sessions.ts';
import { sessionById } from '../../core/conversations/store.ts';
import { conversationTexts } from '../../core/conversations/texts.ts';
import { isPermitted } from '../../core/people/access.ts';
import { mayControlRun } from '../../core/runs/control.ts';
import { dropRun, stopRun } from '../../core/runs/end.ts';
import { isRunFromChat, isRunning, runningRunsOf, sessionForCommand, subjectOf } from '../../core/runs/lookup.ts';
import { isRunnerAcceptingRuns } from '../../core/runs/runner.ts';
import type { Run } from '../../core/runs/store.ts';
import { openRunsIn } from '../../core/runs/store.ts';
import { runTexts } from '../../core/runs/texts.ts';
import { findSlugByName } from '../../core/workspaces/workspaces.ts';
import { audit } from '../../kernel/audit/audit.ts';
import type { Gateway } from '../../kernel/context.ts';
import { taskTexts } from './texts.ts';

/**
 * Picks the workspace that /stop applies to. In order of preference: the thread's workspace, one where this chat has a
 * task running, or the one that the chat last picked.
 */
function workspaceToStop(gw: Gateway, message: Incoming) {
  const pickedWorkspace = workspaceAt(gw, message) ?? '';
  const runningRuns = runningRunsOf(gw, message);
  if (message.thread || runningRuns.some(({ workspace }) => workspace === pickedWorkspace)) return pickedWorkspace;
  return runningRuns[0]?.workspace ?? pickedWorkspace;
}

/**
 * Returns the runs of the message's thread or chat, or all of `runs` if it has none. A workspace can have several
 * running, since an /ask runs beside a task.
 */
function preferOwnRuns(gw: Gateway, message: Incoming, runs: Run[]) {
  const ownRuns = runs.filter(
    (run) =>
      isRunFromChat(gw, run, message) && (!message.thread || sessionById(gw, run.session).thread === message.thread),
  );
  return ownRuns.length ? ownRuns : runs;
}

/** The operator may drop another chat's run while its attachments download, since a stuck one would block the queue. */
const mayDropDownload = (gw: Gateway, message: Incoming, run: Run) =>
  run.state === 'preparing' && isPermitted(gw, message, 'operate', run.workspace);

/** The run that /stop applies to when none is running: a download that blocks the queue, or else the first waiting. */
function waitingRunToStop(gw: Gateway, message: Incoming, runs: Run[]) {
  const [head] = runs;
  return head && mayDropDownload(gw, message, head) ? head : preferOwnRuns(gw, message, runs)[0];
}

/** Handles /stop when the first task in the queue has not started. Returns the reply. */
function dropWaitingRun(gw: Gateway, message: Incoming, run: Run) {
  const { stopped: stoppedText } = runTexts[gw.language];
  const isFromThisChat = isRunFromChat(gw, run, message);
  if (!isFromThisChat && !mayDropDownload(gw, message, run)) return taskTexts[gw.language].nothingRuns;
  audit(gw, 'run.stop', { ...subjectOf(run), actor: authorOf(message) });
  dropRun(gw, run);
  if (!isFromThisChat) notify(gw, placeFor(gw, run), stoppedText);
  return stoppedText;
}

/** Whether /stop was sent where the run's "Stopped" message will appear, so that it needs no other reply. */
function willSeeStopMessage(gw: Gateway, message: Incoming, run: Run) {
  const isShownInSamePlace = Boolean(message.thread) || !sessionById(gw, run.session).thread;
  return (
    run.session === sessionForCommand(gw, message)?.id && isShownInSamePlace && isRunnerAcceptingRuns(gw, run.machine)
  );
}

export const stopCommand: Command = {
  name: 'stop',
  everyday: true,
  argument: '[@workspace]',
  about: {
    en: 'Stop the task that runs here, or else in this workspace',
    id: 'Hentikan tugas yang berjalan di sini, atau di workspace ini',
  },
  neverWaits: true,
  run(gw, message, argument) {
    const texts = taskTexts[gw.language];
    const [name = ''] = argument.split(/\s/);
    const namedWorkspace = findSlugByName(gw, message, name);
    if (!namedWorkspace && name.startsWith('@')) return addressingTexts[gw.language].noSuchWorkspace(name);
    // Extra words, as in "/stop now", do not cancel the command. Tell the user that they were ignored, and stop the
    // task anyway.
    if (argument !== (namedWorkspace ? name : ''))
      notify(gw, message, conversationTexts[gw.language].wordsUnused('stop'));

    // /stop ignores `held` runs: they wait for a paused task to be resumed, so they are not about to start.
    const everyonesRuns = openRunsIn(gw, namedWorkspace ?? workspaceToStop(gw, message)).filter(({ held }) => !held);
    const activeRuns = everyonesRuns.filter((run) => mayControlRun(gw, message, run));
    if (everyonesRuns.length && !activeRuns.length) {
      audit(gw, 'command.refused', { actor: authorOf(message) }, { command: 'stop', why: 'not their work' });
      return conversationTexts[gw.language].notYourWork;
    }
    const session = sessionForCommand(gw, message);
    const backgroundWork = describeBackgroundWork(gw, session);
    const runningRuns = preferOwnRuns(gw, message, activeRuns.filter(isRunning));
    const firstRun = runningRuns[0] ?? waitingRunToStop(gw, message, activeRuns);
    if (!firstRun) return backgroundWork ? paragraphs(texts.noTaskRuns, backgroundWork) : texts.nothingRuns;
    if (!isRunning(firstRun)) return dropWaitingRun(gw, message, firstRun);
    for (const run of runningRuns) {
      audit(gw, 'run.stop', { ...subjectOf(run), actor: authorOf(message) });
      stopRun(gw, run, 'cancelled');
    }
    const needsReply = !runningRuns.some((run) => willSeeStopMessage(gw, message, run));
    const { workspace, machine } = firstRun;
    const isOffline = machine && !isRunnerAcceptingRuns(gw, machine);
    const reply = isOffline ? texts.stopsWhenBack(workspace, machine) : needsReply && texts.stopping(workspace);
    return paragraphs(reply, backgroundWork) || undefined;
  },
};
