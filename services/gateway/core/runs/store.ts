// The `runs` table. A run is one task and the turn that the agent spends on it.

import * as z from 'zod/v4';
import { byQueueOrder } from '../../../../shared/schema/queue.ts';
import type { Columns, NewRow, Row, RunState } from '../../../../shared/schema/rows.ts';
import { Attachment } from '../../../../shared/wire/channel.ts';
import { BlobFile } from '../../../../shared/wire/values.ts';
import type { Gateway } from '../../kernel/context.ts';
import type { Place } from '../../kernel/outbox/place.ts';
import { replacePathsWithBlobIds } from '../../kernel/store/blob-ids.ts';
import { seal, sealedAs, unseal } from '../../kernel/store/sealed.ts';
import { sqlOf } from '../../kernel/store/sql.ts';
import { HISTORY_MS } from '../../kernel/time.ts';
import type { Incoming } from '../conversations/incoming.ts';

export type Run = Row<'runs'>;

export const Task = z.object({
  prompt: z.string(),
  /** Text that goes before the prompt of a retried task, to tell the agent why it gets the task again. */
  preface: z.string().optional(),
  /** The agent's mode to which the session switches when this task starts. */
  mode: z.string().optional(),
  /** The attachments that are still to be downloaded. */
  attachments: z.array(Attachment).optional(),
  /** The voice notes that are downloaded, and still to be transcribed. */
  recordings: z.array(BlobFile).optional(),
  transcripts: z.array(z.string()).optional(),
  files: z.array(BlobFile).optional(),
});
export type Task = z.infer<typeof Task>;

const SealedTask = sealedAs(Task, replacePathsWithBlobIds);

/** The allowed state transitions of a run. End states are not listed, since a run never leaves them. */
export const NEXT_STATES: Partial<Record<RunState, RunState[]>> = {
  preparing: ['queued', 'failed', 'cancelled'],
  queued: ['running', 'cancelled', 'parked'],
  // A run goes back to `queued` only if its `start` order certainly never reached its runner.
  running: ['queued', 'done', 'failed', 'cancelled', 'interrupted', 'parked'],
};

type UpdatableRunColumns = Omit<Columns<'runs'>, 'state' | 'task'>;

export function insertRun(gw: Gateway, row: Omit<NewRow<'runs'>, 'task' | 'createdAt'>, task: Task) {
  sqlOf(gw).insert('runs', { ...row, task: seal(gw, SealedTask, task), createdAt: Date.now() });
}

export const findRun = (gw: Gateway, id: string | null | undefined) => sqlOf(gw).from('runs').get`WHERE id = ${id}`;

/** The one place where a run changes state. */
export function setRunState(gw: Gateway, id: string, state: RunState, changes: UpdatableRunColumns = {}) {
  const currentState = findRun(gw, id)?.state;
  if (!currentState || !NEXT_STATES[currentState]?.includes(state))
    throw new Error(`run ${id} cannot go from ${currentState} to ${state}`);
  sqlOf(gw).update('runs', { id }, { ...changes, state });
}

export function updateRun(gw: Gateway, id: string, changes: UpdatableRunColumns) {
  sqlOf(gw).update('runs', { id }, changes);
}

export const taskOf = (gw: Gateway, run: Run): Task => (run.task ? unseal(gw, SealedTask, run.task) : { prompt: '' });

export function saveTask(gw: Gateway, id: string, task: Task) {
  sqlOf(gw).update('runs', { id }, { task: seal(gw, SealedTask, task) });
}

/** Erases the run's stored task, after which the run can no longer be retried. */
export function forgetTask(gw: Gateway, id: string) {
  sqlOf(gw).update('runs', { id }, { task: null });
}

export function forgetTasksOf(gw: Gateway, session: string) {
  sqlOf(gw).update('runs', { session }, { task: null });
}

export const allSealedTasks = (gw: Gateway) =>
  sqlOf(gw).from('runs').all`WHERE task IS NOT NULL`.flatMap(({ task }) => task ?? []);

/** The workspace's unfinished runs: the running ones first, then the others in the order in which they will start. */
export const openRunsIn = (gw: Gateway, workspace: string) =>
  sqlOf(gw).from('runs').all`WHERE workspace = ${workspace} AND endedAt IS NULL`.sort(byQueueOrder);

/** The chat's unfinished runs, with those of the most recently used session first. */
export const openRunsOfChat = (gw: Gateway, { channel, chat }: Place) =>
  sqlOf(gw).from('runs').all`INDEXED BY runs_open CROSS JOIN sessions ON sessions.id = session
    WHERE endedAt IS NULL AND channel = ${channel} AND chat = ${chat.id} ORDER BY usedAt DESC`;

export const allOpenRuns = (gw: Gateway) =>
  sqlOf(gw).from('runs').all`INDEXED BY runs_open WHERE endedAt IS NULL`.sort(byQueueOrder);

export const runningRuns = (gw: Gateway) =>
  sqlOf(gw).from('runs').all`INDEXED BY runs_open WHERE endedAt IS NULL AND state = 'running'`;

export const countWaitingRuns = (gw: Gateway, workspace: string) =>
  sqlOf(gw).count`SELECT count(*) FROM runs WHERE workspace = ${workspace} AND endedAt IS NULL AND state != 'running'`;

export const workspacesWithOpenRuns = (gw: Gateway) =>
  sqlOf(gw).texts`SELECT DISTINCT workspace FROM runs WHERE endedAt IS NULL`;

export const newestRunOf = (gw: Gateway, session: string) =>
  sqlOf(gw).from('runs').get`WHERE session = ${session} ORDER BY seq DESC LIMIT 1`;

export const lastStartedRunOf = (gw: Gateway, session: string) =>
  sqlOf(gw).from('runs').get`WHERE session = ${session} AND startedAt ORDER BY startedAt DESC LIMIT 1`;

export const sendersIn = (gw: Gateway, session: string) =>
  sqlOf(gw).texts`SELECT DISTINCT sender FROM runs WHERE session = ${session}`;

/** The session's runs that have started, latest first, leaving out each /ask. */
export const startedTasksOf = (gw: Gateway, session: string) =>
  sqlOf(gw).from('runs').all`WHERE session = ${session} AND startedAt AND origin != 'ask' ORDER BY startedAt DESC`;

export const lastRetriableRunOf = (gw: Gateway, session: string | undefined) =>
  sqlOf(gw).from('runs').get`WHERE session = ${session} AND endedAt AND task IS NOT NULL ORDER BY seq DESC LIMIT 1`;

/** Finds the run that this chat message created. */
export const runOfMessage = (
  gw: Gateway,
  { channel, chat, sender, message }: Place & Pick<Incoming, 'sender' | 'message'>,
) =>
  sqlOf(gw).from('runs').get`JOIN sessions ON sessions.id = session
    WHERE message = ${message} AND channel = ${channel} AND chat = ${chat.id} AND runs.sender = ${sender.id}`;

/** The run's state as users see it, such as `awaiting`. It can differ from the stored `state`. */
export const shownStateOf = (gw: Gateway, id: string) => sqlOf(gw).from('runStates').get`WHERE id = ${id}`?.state;

/** Whether the run's agent is waiting for a person. */
export const isAwaitingPerson = (gw: Gateway, id: string) => shownStateOf(gw, id) === 'awaiting';

/**
 * Keeps the session's queued runs from starting while an earlier task is paused, since its work is only half done.
 * Returns how many runs were held.
 */
export const holdFollowUps = (gw: Gateway, session: string) =>
  sqlOf(gw)
    .run`UPDATE runs INDEXED BY runs_open SET held = 1 WHERE endedAt IS NULL AND session = ${session} AND state != 'running'`;

/** Releases the session's held runs, and returns how many there were. The caller must then start the queue. */
export const releaseFollowUps = (gw: Gateway, session: string) =>
  sqlOf(gw).run`UPDATE runs INDEXED BY runs_open SET held = 0 WHERE endedAt IS NULL AND session = ${session} AND held`;

/** The names of the permission requests that a grant allowed without a card in this run. */
export const autoAllowedRequestsOf = (run: Run): string[] => JSON.parse(run.autoAllowed);

export function addAutoAllowed(gw: Gateway, id: string, name: string) {
  sqlOf(gw).run`UPDATE runs SET autoAllowed = json_insert(autoAllowed, '$[#]', ${name}) WHERE id = ${id}`;
}

export function pruneRuns(gw: Gateway) {
  sqlOf(gw).run`DELETE FROM runs WHERE endedAt < ${Date.now() - HISTORY_MS}`;
}
