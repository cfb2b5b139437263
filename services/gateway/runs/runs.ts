// A run is one task and the turn that the agent spends on it.

import type { Attachment } from '../../../shared/wire/channel.ts';
import type { SpoolFile } from '../../../shared/wire/values.ts';
import type { Gateway } from '../gateway.ts';
import type { Compiled } from '../memory/titen.ts';
import type { Session } from '../sessions/sessions.ts';

/** How many runs may wait for one workspace. */
export const MOST_WAITING = 100;

export type EndState = 'done' | 'failed' | 'cancelled' | 'interrupted' | 'parked';

export interface Run {
  seq: number;
  id: string;
  session: string;
  workspace: string;
  sender: string;
  /** Who wrote the task. Only a typed one can be covered by a window. */
  origin: 'typed' | 'forward' | 'schedule' | 'agent';
  state: 'preparing' | 'queued' | 'running' | EndState;
  stopping: 'cancelled' | 'parked' | null;
  /** Whether it waits behind a paused task of its session. */
  held: number;
  /** When its message was sent, by the platform's clock. */
  sentAt: number | null;
  task: Buffer | null;
  agent: string | null;
  mode: string | null;
  preview: string | null;
  unasked: string;
  cost: number | null;
  currency: string | null;
  startedAt: number | null;
  endedAt: number | null;
}

export interface Task {
  prompt: string;
  /** Tells the agent why it sees the task again. */
  preface?: string;
  /** Still to be downloaded. */
  attachments?: Attachment[];
  /** Downloaded, and still to be transcribed. */
  recordings?: SpoolFile[];
  transcripts?: string[];
  files?: SpoolFile[];
  /** What Titen picked for it. */
  recalled?: Compiled;
}

export const findRun = (gw: Gateway, id: string | null | undefined) =>
  gw.db.get<Run>`SELECT * FROM runs WHERE id = ${id}`;

/** The run, if its agent is at work and has not been told to stop. */
export function findLiveRun(gw: Gateway, id: string | null | undefined) {
  const run = findRun(gw, id);
  return run?.state === 'running' && !run.stopping ? run : undefined;
}

/** Those running, then those waiting in the order in which they will start. */
export const openRunsIn = (gw: Gateway, workspace: string) =>
  gw.db.all<Run>`SELECT * FROM runs WHERE workspace = ${workspace} AND endedAt IS NULL
    ORDER BY state = 'running' DESC, held, urgent DESC, seq`;

export const isBusy = (gw: Gateway, { id, workspace }: Session) =>
  openRunsIn(gw, workspace).some((run) => run.session === id);

export const runningRuns = (gw: Gateway) =>
  gw.db.all<Run>`SELECT * FROM runs INDEXED BY runs_open WHERE endedAt IS NULL AND state = 'running'`;

/** Follow-ups were written for the finished work, so they must not run on what a paused task left half done. */
export const holdFollowUps = (gw: Gateway, session: string) =>
  gw.db
    .run`UPDATE runs INDEXED BY runs_open SET held = 1 WHERE endedAt IS NULL AND session = ${session} AND state != 'running'`;

/** Returns how many there were. The caller starts the queue. */
export const releaseFollowUps = (gw: Gateway, session: string) =>
  gw.db.run`UPDATE runs INDEXED BY runs_open SET held = 0 WHERE endedAt IS NULL AND session = ${session} AND held`;

export const taskOf = (gw: Gateway, run: Run): Task => (run.task ? gw.vault.open(run.task) : { prompt: '' });

export function saveTask(gw: Gateway, run: Run, task: Task) {
  gw.db.run`UPDATE runs SET task = ${gw.vault.seal(task)} WHERE id = ${run.id}`;
}

export const promptOf = ({ preface, prompt, transcripts = [] }: Task) =>
  [preface, prompt, ...transcripts].filter(Boolean).join('\n\n');

export const subjectOf = (run: Run) => ({ session: run.session, run: run.id });
