// Tells an agent about an undo at its next turn. It would otherwise go on believing that its changes are in place.

import type { EndState } from '../../../../shared/schema/rows.ts';
import type { RequestOf } from '../../../../shared/wire/messages.ts';
import { isAgentCommand, promptOf } from '../../core/runs/lookup.ts';
import type { Run } from '../../core/runs/store.ts';
import { taskOf } from '../../core/runs/store.ts';
import type { Gateway } from '../../kernel/context.ts';
import { turnsOf, type UndoRequest } from './request.ts';
import { deleteNotes, insertNote, notesOf } from './store.ts';

const UNDO_NOTE =
  '[Caraka] The user undid earlier work of yours in this workspace: its edits and its local commits are gone. Read files again before you rely on them, and do not redo that work unless asked.';
const FILE_UNDO_NOTE =
  '[Caraka] The user undid your earlier changes to one file in this workspace. Your other changes, your commits and what you staged are as you left them. Read that file again before you rely on it, and do not redo those changes unless asked.';
const REDO_NOTE =
  '[Caraka] The user brought back work of yours that they had undone. Read files again before you rely on them.';

/** Leaves a note for the agent of each session that the request's turns belong to. */
export function leaveNotes(gw: Gateway, request: UndoRequest, restoredPaths: string[]) {
  const undoNote = request.path ? FILE_UNDO_NOTE : UNDO_NOTE;
  const fileList = restoredPaths.length ? ` The restored files include: ${JSON.stringify(restoredPaths)}` : '';
  for (const session of new Set(turnsOf(gw, request).map((turn) => turn.session)))
    insertNote(gw, session, `${request.redoes ? REDO_NOTE : undoNote}${fileList}\n\n`);
}

/**
 * Returns the undo notes to put before the run's prompt. Returns none if the prompt looks like an agent's command, such
 * as `/compact`, which works only at the very start of a prompt. The notes then wait for a later run.
 */
export function notesFor(gw: Gateway, run: Run) {
  const notes = notesOf(gw, run.session).join('');
  return notes && !isAgentCommand(promptOf(taskOf(gw, run))) ? notes : '';
}

/** Deletes the notes that this run delivered. They stay if the run may have ended before the agent got its prompt. */
export function clearDeliveredNotes(gw: Gateway, run: Run, state: EndState, report?: RequestOf<'run.ended'>) {
  const didAgentRespond = state === 'done' || Boolean(report?.answer.text || report?.tools?.length);
  if (didAgentRespond && run.origin !== 'agent' && notesFor(gw, run)) deleteNotes(gw, run.session);
}
