import * as z from 'zod/v4';

export const SQL = `
  -- The turns that changed their workspace, or may have. The runner keeps their checkpoints under the run's id.
  CREATE TABLE changedTurns (
    seq INTEGER PRIMARY KEY,
    run TEXT NOT NULL UNIQUE REFERENCES runs (id) ON DELETE CASCADE,
    workspace TEXT NOT NULL,
    hasCheckpoint INTEGER NOT NULL,
    undo TEXT, undoneBy TEXT, undoneAt INTEGER  -- set while the turn is undone
  ) STRICT;
  CREATE INDEX changedTurns_workspace ON changedTurns (workspace, seq);

  -- What a session's agent is yet to be told about an undo.
  CREATE TABLE undoNotes (
    seq INTEGER PRIMARY KEY,
    session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    text TEXT NOT NULL
  ) STRICT;
`;

/** `runs` are the turns that are taken back. If `redoes` names an earlier undo, they are brought back instead. */
const undoFields = { workspace: z.string(), runs: z.array(z.string()), redoes: z.string().optional() };

export const EVENTS = {
  'undo.started': { ...undoFields, undo: z.string(), digest: z.string() },
  'undo.done': { ...undoFields, undo: z.string() },
  'undo.refused': { ...undoFields, why: z.string() },
};
