// The /ask command. Its run may only read, so it need not wait for the workspace's running task.

import { shorten } from '../../../../shared/markdown/write.ts';
import { splitWorkspace } from '../../core/addressing/at-name.ts';
import type { Command } from '../../core/conversations/command.ts';
import { placeOf, titleFrom } from '../../core/conversations/sessions.ts';
import type { Session } from '../../core/conversations/store.ts';
import { insertSession, sessionById, updateSession } from '../../core/conversations/store.ts';
import { hasOpenRun, isAsk, isRunning } from '../../core/runs/lookup.ts';
import type { NewRun } from '../../core/runs/queue.ts';
import { enqueue } from '../../core/runs/queue.ts';
import type { Run } from '../../core/runs/store.ts';
import { lastRetriableRunOf, openRunsIn, taskOf } from '../../core/runs/store.ts';
import { submitTask } from '../../core/runs/submit.ts';
import type { Gateway } from '../../kernel/context.ts';
import { orderRunner } from '../../kernel/outbox/orders.ts';

const READ_ONLY_BRIEF =
  '[Caraka] This turn is read-only: only reading files in the workspace is allowed, and anything else is refused. Answer from what you can read. Later turns are not limited in this way.\n\n';
const MAX_QUOTED_TASK_CHARS = 1000;

/** Opens a session in the same place, and with the same agent, as a session that is in the middle of a task. */
function openSideSession(gw: Gateway, session: Session, { sender, task }: NewRun) {
  const { workspace, agent, model } = session;
  const title = titleFrom(gw, task.prompt);
  const { id } = insertSession(gw, placeOf(session), { sender, workspace, title, ownThread: false });
  updateSession(gw, id, { isSide: true, agent, model });
  return sessionById(gw, id);
}

/** Tells a side session's agent what the busy session works on, since the question is often about that. */
function describeRunningTask(gw: Gateway, session: Session) {
  const run = openRunsIn(gw, session.workspace).find((other) => other.session === session.id && isRunning(other));
  const prompt = run && shorten(taskOf(gw, run).prompt, MAX_QUOTED_TASK_CHARS);
  return prompt && `[Caraka] Another session is working in this folder right now, on: ${JSON.stringify(prompt)}`;
}

/**
 * Queues a read-only run in the session, whose agent knows the conversation. If the session has an unfinished or paused
 * task, the run goes to a new side session instead.
 */
export function enqueueAsk(gw: Gateway, session: Session, newRun: NewRun) {
  const run: NewRun = { ...newRun, origin: 'ask', message: undefined };
  const isMidTask = hasOpenRun(gw, session) || lastRetriableRunOf(gw, session.id)?.state === 'parked';
  if (!isMidTask) return enqueue(gw, session, run);
  const task = { ...run.task, preface: describeRunningTask(gw, session) };
  return enqueue(gw, openSideSession(gw, session, run), { ...run, task });
}

export const askCommand: Command = {
  name: 'ask',
  everyday: true,
  argument: '<question>',
  about: {
    en: 'Get a read-only answer, even while a task runs',
    id: 'Dapatkan jawaban tanpa mengubah apa pun, juga saat tugas berjalan',
  },
  startsWork: true,
  opensSession: true,
  takesFiles: true,
  run: (gw, message, argument) => submitTask(gw, message, splitWorkspace(gw, message, argument), enqueueAsk),
};

export const briefAgentOnAsk = (_gw: Gateway, run: Run) => (isAsk(run) ? { context: READ_ONLY_BRIEF } : {});

/** Closes a side session in its agent once its /ask has ended. It gets no further task, and would only use RAM. */
export function releaseSideSession(gw: Gateway, run: Run) {
  if (isAsk(run) && sessionById(gw, run.session).isSide)
    orderRunner(gw, { type: 'session.close', session: run.session }, { machine: run.machine });
}
