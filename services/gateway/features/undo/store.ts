// Reads and writes two tables: `changedTurns` has the turns that can be shown and undone, and `undoNotes` has what
// agents are yet to be told about an undo.
import * as z from 'zod/v4';
import type { Gateway } from '../../kernel/context.ts';
import { sqlOf } from '../../kernel/store/sql.ts';

/** A turn that changed its workspace. `undo`, `undoneBy` and `undoneAt` are null unless it is undone. */
const ChangedTurn = z.object({
  run: z.string(),
  session: z.string(),
  title: z.string(),
  channel: z.string(),
  chat: z.string(),
  sender: z.string(),
  endedAt: z.number(),
  hasCheckpoint: z.number(),
  undo: z.string().nullable(),
  undoneBy: z.string().nullable(),
  undoneAt: z.number().nullable(),
});
export type ChangedTurn = z.infer<typeof ChangedTurn>;

/** How many recent turns /diff, /undo and /redo consider. This is more than the runner keeps checkpoints for. */
const MAX_TURNS = 500;

/** The workspace's latest changed turns, newest first. */
export const changedTurnsIn = (gw: Gateway, workspace: string) =>
  sqlOf(gw).select(ChangedTurn).all`
    SELECT run, session, sessions.title, channel, chat, runs.sender, endedAt, hasCheckpoint, undo, undoneBy, undoneAt
    FROM changedTurns JOIN runs ON runs.id = run JOIN sessions ON sessions.id = session
    WHERE changedTurns.workspace = ${workspace} ORDER BY changedTurns.seq DESC LIMIT ${MAX_TURNS}`;

export const isChangedTurn = (gw: Gateway, run: string) =>
  sqlOf(gw).exists`SELECT 1 FROM changedTurns WHERE run = ${run}`;

export function insertChangedTurn(gw: Gateway, run: string, workspace: string, hasCheckpoint: boolean) {
  sqlOf(gw).insert('changedTurns', { run, workspace, hasCheckpoint });
}

export function markUndone(gw: Gateway, run: string, undo: string, actor: string) {
  sqlOf(gw).update('changedTurns', { run }, { undo, undoneBy: actor, undoneAt: Date.now() });
}

export function markRedone(gw: Gateway, run: string) {
  sqlOf(gw).update('changedTurns', { run }, { undo: null, undoneBy: null, undoneAt: null });
}

export function insertNote(gw: Gateway, session: string, text: string) {
  sqlOf(gw).insert('undoNotes', { session, text });
}

export const notesOf = (gw: Gateway, session: string) =>
  sqlOf(gw).texts`SELECT text FROM undoNotes WHERE session = ${session} ORDER BY seq`;

export function deleteNotes(gw: Gateway, session: string) {
  sqlOf(gw).run`DELETE FROM undoNotes WHERE session = ${session}`;
}
