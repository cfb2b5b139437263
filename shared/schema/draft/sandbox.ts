import * as z from 'zod/v4';

export const SQL = `
  -- The last time that a workspace's sandbox was switched in the chat. 'path' and 'isOnInConfig' are what the config
  -- file said then.
  CREATE TABLE sandboxSwitches (
    workspace TEXT PRIMARY KEY,
    isOn INTEGER NOT NULL,
    path TEXT NOT NULL,
    isOnInConfig INTEGER
  ) STRICT, WITHOUT ROWID;

  -- Why the sandbox does not work, as the session's chat was last told.
  ALTER TABLE sessions ADD COLUMN sandboxProblem TEXT;
`;

export const EVENTS = {
  'sandbox.switched': { workspace: z.string(), isOn: z.boolean() },
  /** The workspace's sandbox is on, but did not work for this run. */
  'run.unconfined': { workspace: z.string(), agent: z.string().nullable() },
};
