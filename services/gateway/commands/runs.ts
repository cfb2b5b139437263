import { lines, md, paragraphs } from '../../../shared/markdown/write.ts';
import { actorOf } from '../../../shared/store/actor.ts';
import { commandTexts } from '../../../shared/texts/commands.ts';
import { runTexts } from '../../../shared/texts/runs.ts';
import type { FactOf, Reply } from '../../../shared/wire/frames.ts';
import { audit, authorOf } from '../audit/audit.ts';
import { type ChoiceKind, offerInReply } from '../choices/choices.ts';
import type { Gateway } from '../gateway.ts';
import { isOperator } from '../intake/access.ts';
import type { Incoming } from '../intake/message.ts';
import { submitTask } from '../intake/task.ts';
import { notify, type Place } from '../outbox/outbox.ts';
import { runnerTakesRuns } from '../peers/peers.ts';
import { dropRun, stopRun } from '../runs/end.ts';
import { retry } from '../runs/retry.ts';
import { findRun, openRunsIn, promptOf, type Run, subjectOf, taskOf } from '../runs/runs.ts';
import { steer } from '../runs/steer.ts';
import { runOfStopButton } from '../runs/stop-button.ts';
import { sessionAt, workspaceAt } from '../sessions/find.ts';
import { placeFor, sessionById, titleFrom } from '../sessions/sessions.ts';
import { type Handler, inWorkspace } from './command.ts';

const LISTED = 20;

function cameFrom(gw: Gateway, run: Run, { channel, chat }: Place) {
  const session = sessionById(gw, run.session);
  return session.channel === channel && session.chat === chat.id;
}

const openRunsAt = (gw: Gateway, message: Incoming) => openRunsIn(gw, workspaceAt(gw, message) ?? '');

export const stop: Handler = (gw, message) => {
  const texts = commandTexts[gw.language];
  const open = openRunsAt(gw, message);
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
export function stopByTap(gw: Gateway, { chat, sender, data }: FactOf<'tap'>, channel: string): Reply | undefined {
  const texts = runTexts[gw.language];
  const run = runOfStopButton(gw, channel, chat.id, data);
  if (!run) return undefined;
  if (run.state !== 'running') return { text: texts.alreadyEnded, refused: true };
  audit(gw, 'run.stop', { ...subjectOf(run), actor: actorOf(channel, sender.id) });
  stopRun(gw, run, 'cancelled');
  return { text: texts.stopping };
}

export const steerTurn: Handler = (gw, message, text) => {
  const session = sessionAt(gw, message);
  const run = openRunsAt(gw, message).find((open) => open.state === 'running' && open.session === session?.id);
  if (!run) return void submitTask(gw, { ...message, text, joined: true });
  return run.sender === message.sender.id ? void steer(gw, run, text) : commandTexts[gw.language].notYourTask;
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
