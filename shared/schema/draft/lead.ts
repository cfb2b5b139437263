export const sql = `
  -- A side session answers one /ask beside a busy session, in the same place. No later message continues it.
  ALTER TABLE sessions ADD COLUMN isSide INTEGER NOT NULL DEFAULT 0;

  -- The start of the fork's first task, scrubbed. It is the commit message if the agent has written none.
  ALTER TABLE forks ADD COLUMN task TEXT;

  -- The hooks and MCP servers that an agent last went without in a workspace. 'text' is markdown that shows them.
  CREATE TABLE foundCode (
    workspace TEXT, agent TEXT,
    digest TEXT NOT NULL, summary TEXT NOT NULL, text TEXT NOT NULL, leavesSandbox INTEGER NOT NULL,
    PRIMARY KEY (workspace, agent)
  ) STRICT, WITHOUT ROWID;

  -- The sessions that have background jobs. 'titles' is a JSON list.
  CREATE TABLE jobs (
    session TEXT PRIMARY KEY REFERENCES sessions ON DELETE CASCADE,
    titles TEXT NOT NULL,
    since INTEGER NOT NULL
  ) STRICT, WITHOUT ROWID;

  -- The agents whose tasks wait because their usage limit is reached. 'alternatives' is a JSON list of other agents.
  CREATE TABLE usageLimits (
    agent TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    alternatives TEXT NOT NULL,
    resetsAt INTEGER,
    continuesAt INTEGER                 -- set once a person has asked the tasks to go on by themselves
  ) STRICT, WITHOUT ROWID;
`;

export const events = {};
