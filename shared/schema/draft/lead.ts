export const sql = `
  -- A side session answers one /ask beside a busy session, in the same place. No later message continues it.
  ALTER TABLE sessions ADD COLUMN isSide INTEGER NOT NULL DEFAULT 0;

  -- The start of the fork's first task, scrubbed. It is the commit message if the agent has written none.
  ALTER TABLE forks ADD COLUMN task TEXT;
`;

export const events = {};
