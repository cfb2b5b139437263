// Reads and writes three tables: `changedTurns` has the turns that can be shown and undone, `undoneFiles` their files
// that were undone one at a time, and `undoNotes` what agents are yet to be told about an undo.
import * as z from 'zod/v4';
import type { RequestOf } from '../../../../shared/wire/messages.ts';
import type { Gateway } from '../../kernel/context.ts';
import { sqlOf } from '../../kernel/store/sql.ts';

/** A turn that changed its workspace. `undo`, `undoneBy` and `undoneAt` are null unless it is undone. */
const ChangedTurn = z.object({
  run: z.string(),
  session: z.string(),
  workspace: z.string(),
  title: z.string(),
  channel: z.string(),
  chat: z.string(),
  sender: z.string(),
  endedAt: z.number(),
  hasCheckpoint: z.number(),
  /** Null if the changes were not counted. */
  files: z.number().nullable(),
  added: z.number(),
  removed: z.number(),
  undo: z.string().nullable(),
  undoneBy: z.string().nullable(),
  undoneAt: z.number().nullable(),
});
export type ChangedTurn = z.infer<typeof ChangedTurn>;

/** How many recent turns /diff, /undo and /redo consider. This is more than the runner keeps checkpoints for. */
const MAX_TURNS = 500;

export const findChangedTurn = (gw: Gateway, run: string) =>
  sqlOf(gw).select(ChangedTurn).get`
    SELECT run, session, changedTurns.workspace, coalesce(runs.title, sessions.title) AS title, channel, chat, runs.sender,
      endedAt, hasCheckpoint, files, added, removed, undo, undoneBy, undoneAt
    FROM changedTurns JOIN runs ON runs.id = run JOIN sessions ON sessions.id = session WHERE run = ${run}`;

/** The workspace's latest changed turns, newest first. */
export const changedTurnsIn = (gw: Gateway, workspace: string) =>
  sqlOf(gw)
    .texts`SELECT run FROM changedTurns WHERE workspace = ${workspace} ORDER BY seq DESC LIMIT ${MAX_TURNS}`.flatMap(
    (run) => findChangedTurn(gw, run) ?? [],
  );

export const latestChangedRuns = (gw: Gateway, limit: number) =>
  sqlOf(gw).texts`SELECT run FROM changedTurns ORDER BY seq DESC LIMIT ${limit}`;

/** The session's latest run that changed something, as a list of at most one. */
export const latestChangedRunOf = (gw: Gateway, session: string) =>
  sqlOf(gw).texts`SELECT run FROM runs JOIN changedTurns ON run = runs.id
    WHERE session = ${session} ORDER BY runs.seq DESC LIMIT 1`;

export const isChangedTurn = (gw: Gateway, run: string) =>
  sqlOf(gw).exists`SELECT 1 FROM changedTurns WHERE run = ${run}`;

export function insertChangedTurn(gw: Gateway, workspace: string, evidence: RequestOf<'run.evidence'>) {
  const { run, checkpoints, added, removed } = evidence;
  const files = checkpoints === 'differ' ? evidence.files : null;
  sqlOf(gw).insert('changedTurns', { run, workspace, hasCheckpoint: checkpoints !== 'missing', files, added, removed });
}

/** The runs whose whole turns this undo took back, newest first. */
export const runsUndoneBy = (gw: Gateway, workspace: string, undo: string) =>
  sqlOf(gw).texts`SELECT run FROM changedTurns WHERE workspace = ${workspace} AND undo = ${undo} ORDER BY seq DESC`;

/** Records that the run's turn is undone, or with `path`, that one file of it is. */
export function markUndone(gw: Gateway, run: string, path: string | undefined, by: { undo: string; undoneBy: string }) {
  const undone = { ...by, undoneAt: Date.now() };
  if (path) sqlOf(gw).insert('undoneFiles', { run, path, ...undone });
  else sqlOf(gw).update('changedTurns', { run }, undone);
}

export function markRedone(gw: Gateway, run: string, path: string | undefined) {
  if (path) sqlOf(gw).run`DELETE FROM undoneFiles WHERE run = ${run} AND path = ${path}`;
  else sqlOf(gw).update('changedTurns', { run }, { undo: null, undoneBy: null, undoneAt: null });
}

export const undoneFilesOf = (gw: Gateway, run: string) =>
  sqlOf(gw).from('undoneFiles').all`WHERE run = ${run} ORDER BY seq`;

export const findUndoneFile = (gw: Gateway, undo: string) => sqlOf(gw).from('undoneFiles').get`WHERE undo = ${undo}`;

export function insertNote(gw: Gateway, session: string, text: string) {
  sqlOf(gw).insert('undoNotes', { session, text });
}

export const notesOf = (gw: Gateway, session: string) =>
  sqlOf(gw).texts`SELECT text FROM undoNotes WHERE session = ${session} ORDER BY seq`;

export function deleteNotes(gw: Gateway, session: string) {
  sqlOf(gw).run`DELETE FROM undoNotes WHERE session = ${session}`;
}
