import * as z from 'zod/v4';

export const SQL = `
  -- What lets work through with no card, but for the sandbox and the grants that are written in the config.
  CREATE TABLE grants (
    id TEXT PRIMARY KEY,
    workspace TEXT NOT NULL,
    term TEXT NOT NULL,                 -- timed, task, session or lasting
    scope TEXT NOT NULL,                -- the kind of request that it covers
    value TEXT NOT NULL DEFAULT '',     -- the command, host, tool, folder or agent
    label TEXT,                         -- what to show, if the value is a hash
    channel TEXT, chat TEXT, room INTEGER, thread TEXT, sender TEXT, -- who made it and where; null from the terminal
    minutes REAL, expiresAt INTEGER,    -- of a timed grant
    run TEXT,                           -- of a grant for a task
    session TEXT REFERENCES sessions ON DELETE CASCADE, -- of a grant for a task or a session
    path TEXT                           -- of a lasting grant: the workspace's folder when it was made
  ) STRICT;
  CREATE INDEX grants_session ON grants (session);
  INSERT INTO grants (id, workspace, term, scope, channel, chat, room, thread, sender, expiresAt)
    SELECT id, workspace, 'timed', iif(bypass, 'bypass', 'ordinary'), channel, chat, room, thread, sender, expiresAt
    FROM trust WHERE scope IS NULL;
  INSERT INTO grants (id, workspace, term, scope, value, channel, chat, room, sender, session)
    SELECT lower(hex(randomblob(6))), substr(workspace, 1, instr(workspace || '+', '+') - 1), 'session', 'consent',
      consents.agent, channel, chat, room, consents.sender, session
    FROM consents JOIN sessions ON sessions.id = session WHERE closedAt IS NULL;
  DELETE FROM timers WHERE kind = 'trust';
  DROP TABLE trust;
  DROP TABLE consents;

  -- Grants in the config that were ended in the chat.
  CREATE TABLE endedConfigGrants (id TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;

  -- The workspaces whose lasting grants are suspended.
  CREATE TABLE locks (workspace TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;

  -- The grants that a running agent keeps using without asking again. 'workspace' may be a fork's key.
  CREATE TABLE heldGrants (
    session TEXT REFERENCES sessions ON DELETE CASCADE, grantId TEXT,
    workspace TEXT NOT NULL,
    isRevoked INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (session, grantId)
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX heldGrants_revoked ON heldGrants (workspace) WHERE isRevoked;

  -- An agent's requests that wait until fewer of its cards are open.
  CREATE TABLE queuedRequests (
    seq INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, run TEXT NOT NULL, request BLOB NOT NULL
  ) STRICT;

  DROP INDEX audit_kind;
  CREATE INDEX audit_kind ON audit (CASE
    WHEN event = 'run.unasked' THEN 'unasked'
    WHEN event = 'run.started' AND instr(detail, '"bypass":') THEN 'bypass'
    WHEN event = 'request.allowed' AND instr(detail, '"by":"sandbox"') THEN 'sandbox'
    WHEN event = 'request.allowed' AND instr(detail, '"by":"window"') THEN 'window'
    WHEN event = 'request.allowed' AND instr(detail, '"by":"grant"') THEN 'grant'
    WHEN event GLOB 'trust.*' OR event IN ('run.consented', 'consent.ended', 'sandbox.switched') THEN 'grantChange'
    WHEN event GLOB '*error' OR event GLOB '*failed' OR event GLOB '*bounced' OR event GLOB '*dropped' OR event GLOB '*refused' OR event GLOB '*rejected' OR event GLOB '*wrong' THEN 'trouble'
  END) WHERE CASE
    WHEN event = 'run.unasked' THEN 'unasked'
    WHEN event = 'run.started' AND instr(detail, '"bypass":') THEN 'bypass'
    WHEN event = 'request.allowed' AND instr(detail, '"by":"sandbox"') THEN 'sandbox'
    WHEN event = 'request.allowed' AND instr(detail, '"by":"window"') THEN 'window'
    WHEN event = 'request.allowed' AND instr(detail, '"by":"grant"') THEN 'grant'
    WHEN event GLOB 'trust.*' OR event IN ('run.consented', 'consent.ended', 'sandbox.switched') THEN 'grantChange'
    WHEN event GLOB '*error' OR event GLOB '*failed' OR event GLOB '*bounced' OR event GLOB '*dropped' OR event GLOB '*refused' OR event GLOB '*rejected' OR event GLOB '*wrong' THEN 'trouble'
  END IS NOT NULL;
`;

export const EVENTS = {
  /** A lock suspended the workspace's lasting grants. */
  'trust.suspended': { workspace: z.string() },
  'trust.resumed': { workspace: z.string() },
};
