import { lines, md, paragraphs } from '../../../shared/markdown/write.ts';
import { actorOf } from '../../../shared/store/actor.ts';
import { commandTexts } from '../../../shared/texts/commands.ts';
import { runTexts } from '../../../shared/texts/runs.ts';
import type { FactOf, Reply } from '../../../shared/wire/frames.ts';
import { audit, authorOf } from '../audit/audit.ts';
import { type ChoiceKind, offerInReply } from '../choices/choices.ts';
import type { Gateway } from '../gateway.ts';
import { isOperator } from '../intake/access.ts';
import { splitWorkspace } from '../intake/addressing.ts';
import { findWorkspaceIn } from '../intake/bindings.ts';
import { attachmentsOf, type Incoming, promptFrom } from '../intake/message.ts';
import { submitTask } from '../intake/task.ts';
import { notify, orderAside, type Place } from '../outbox/outbox.ts';
import { runnerTakesRuns } from '../peers/peers.ts';
import { dropRun, stopRun } from '../runs/end.ts';
import { retry } from '../runs/retry.ts';
import { findRun, openRunsIn, promptOf, type Run, runningRuns, subjectOf, taskOf } from '../runs/runs.ts';
import { steer } from '../runs/steer.ts';
import { runOfStopButton } from '../runs/stop-button.ts';
import { runningIn, sessionAt, workspaceAt } from '../sessions/find.ts';
import { placeFor, sessionById, titleFrom } from '../sessions/sessions.ts';
import { type Handler, inWorkspace } from './command.ts';

const LISTED = 20;

function cameFrom(gw: Gateway, run: Run, { channel, chat }: Place) {
  const session = sessionById(gw, run.session);
  return session.channel === channel && session.chat === chat.id;
}

/** In a thread, its workspace. Elsewhere, where this chat's task is running, or else the workspace last picked. */
function workspaceToStop(gw: Gateway, message: Incoming) {
  const picked = workspaceAt(gw, message) ?? '';
  const isOursThere = openRunsIn(gw, picked).some((run) => run.state === 'running' && cameFrom(gw, run, message));
  return message.thread || isOursThere ? picked : (runningIn(gw, message)?.workspace ?? picked);
}

export const stop: Handler = (gw, message, argument) => {
  const texts = commandTexts[gw.language];
  const [name = ''] = argument.split(/\s/);
  const named = findWorkspaceIn(gw, message, name);
  if (!named && name.startsWith('@')) return texts.noSuchWorkspace(name);
  // Whatever else was typed, as in "/stop now", must not keep the task running.
  if (argument !== (named ? name : '')) notify(gw, message, texts.wordsUnused('stop'));
  const open = openRunsIn(gw, named ?? workspaceToStop(gw, message));
  const [first] = open;
  const actor = authorOf(message);
  if (!first) return texts.nothingRuns;
  const isOurs = cameFrom(gw, first, message);
  // A download that another channel never finishes would hold up the whole queue.
  const holdsUpQueue = first.state === 'preparing' && isOperator(gw, message.channel, message.sender.id);
  if (first.state !== 'running' && !isOurs && !holdsUpQueue) return texts.nothingRuns;
  audit(gw, 'run.stop', { ...subjectOf(first), actor });
  if (first.state !== 'running') {
    dropRun(gw, first);
    if (!isOurs) notify(gw, placeFor(gw, first), runTexts[gw.language].stopped);
    return runTexts[gw.language].stopped;
  }
  for (const run of open) if (run.state === 'running') stopRun(gw, run, 'cancelled');
  // The run's own conversation hears when it has stopped.
  const toldHere =
    first.session === sessionAt(gw, message)?.id && (message.thread || !sessionById(gw, first.session).thread);
  return toldHere && runnerTakesRuns(gw) ? undefined : texts.stopping(first.workspace);
};

/** Undefined if the tap is not on a Stop button. */
export function stopByTap(gw: Gateway, tap: FactOf<'tap'>, channel: string): Reply | undefined {
  const { chat, sender, data, message } = tap;
  const texts = runTexts[gw.language];
  const run = runOfStopButton(gw, channel, chat.id, data);
  if (!run) return undefined;
  // A progress message whose id was lost in a crash becomes known only by a tap on it.
  if (message && message !== run.preview) orderAside(gw, { channel, chat }, { type: 'remove', to: { chat }, message });
  if (run.state !== 'running') return { text: texts.alreadyEnded, refused: true };
  audit(gw, 'run.stop', { ...subjectOf(run), actor: actorOf(channel, sender.id) });
  stopRun(gw, run, 'cancelled');
  return { text: texts.stopping };
}

export const steerTurn: Handler = (gw, message, text) => {
  const session = sessionAt(gw, message);
  const run = runningRuns(gw).find((running) => running.session === session?.id);
  const { named, unknown } = splitWorkspace(gw, message, text);
  // A running turn takes no files, and no words that are meant for another workspace.
  if (!run || attachmentsOf(message).length || unknown || (named && named !== run.workspace))
    return void submitTask(gw, { ...message, text, joined: true });
  if (run.sender !== message.sender.id) return commandTexts[gw.language].notYourTask;
  return void steer(gw, run, promptFrom(message, text));
};

export const retryLast: Handler = (gw, message) => {
  const run = gw.db
    .get<Run>`SELECT * FROM runs WHERE session = ${sessionAt(gw, message)?.id} AND endedAt AND task IS NOT NULL ORDER BY seq DESC LIMIT 1`;
  if (run && run.sender !== message.sender.id) return commandTexts[gw.language].notYourTask;
  return retry(gw, run) ? undefined : runTexts[gw.language].nothingToRetry;
};

export const unqueueChoice: ChoiceKind<null> = {
  name: 'unqueue',
  decide(gw, _choice, { value }) {
    const texts = commandTexts[gw.language];
    const run = findRun(gw, value);
    if (!run || run.endedAt || run.state === 'running') return texts.noLongerWaiting;
    dropRun(gw, run);
    return texts.unqueued;
  },
};

/** Another chat's tasks show only as places in the line. */
export const listQueue = inWorkspace((gw, message, _argument, workspace) => {
  const texts = commandTexts[gw.language];
  const { channel, sender } = message;
  const waiting = openRunsIn(gw, workspace).filter((run) => run.state !== 'running');
  if (!waiting.length) return texts.queueEmpty(workspace);
  const listed = waiting
    .slice(0, LISTED)
    .map((run, index) => ({ run, position: index + 1, here: cameFrom(gw, run, message) }));
  const text = paragraphs(
    texts.queueOf(workspace, waiting.length),
    lines(
      ...listed.map(
        ({ run, position, here }) =>
          md`${position}. ${here ? titleFrom(gw, promptOf(taskOf(gw, run))) || '📎' : texts.fromElsewhere}`,
      ),
    ),
  );
  const options = listed
    .filter(({ run, here }) => here && (run.sender === sender.id || isOperator(gw, channel, sender.id)))
    .map(({ run, position }) => ({ value: run.id, label: texts.removeButton(position) }));
  if (!options.length) return text;
  return offerInReply(gw, unqueueChoice, message, { text, options, payload: null, quiet: true });
});
