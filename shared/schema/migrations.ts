// The schema of state.db. Its `user_version` counts the migrations applied.
// A released migration never changes, not even its comments.
// Times are milliseconds since 1970. A BLOB is JSON sealed with AES-GCM under a key from secrets/approval.key.

export const MIGRATIONS = [
  `
  CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;

  CREATE TABLE peers (name TEXT PRIMARY KEY, boot TEXT NOT NULL, capabilities TEXT) STRICT;

  CREATE TABLE seen (peer TEXT, fact TEXT, at INTEGER NOT NULL, PRIMARY KEY (peer, fact)) STRICT, WITHOUT ROWID;

  CREATE TABLE timers (kind TEXT, subject TEXT, dueAt INTEGER NOT NULL, PRIMARY KEY (kind, subject)) STRICT;
  CREATE INDEX timers_due ON timers (dueAt);

  CREATE TABLE chats (
    channel TEXT, id TEXT,
    workspace TEXT,                     -- the one last picked
    pairedAt INTEGER,                   -- a room that the operator confirmed
    title TEXT,                         -- and its name at the time
    linear INTEGER NOT NULL DEFAULT 0,  -- the platform refused a thread
    held INTEGER NOT NULL DEFAULT 0,    -- takes nothing until its user writes
    PRIMARY KEY (channel, id)
  ) STRICT;

  -- Messages that wait: for the rest of an album or paste, or for the rate limit.
  CREATE TABLE inbox (
    seq INTEGER PRIMARY KEY AUTOINCREMENT,
    channel TEXT NOT NULL, chat TEXT NOT NULL, sender TEXT NOT NULL,
    pieces BLOB NOT NULL,
    openUntil INTEGER NOT NULL,         -- more pieces join it until then
    dueAt INTEGER NOT NULL
  ) STRICT;

  CREATE TABLE sessions (
    id TEXT PRIMARY KEY,
    channel TEXT NOT NULL, chat TEXT NOT NULL, room INTEGER NOT NULL, sender TEXT NOT NULL,
    thread TEXT,
    ownThread INTEGER NOT NULL,         -- Caraka made the thread, or is making it
    threadName TEXT,
    workspace TEXT NOT NULL,
    title TEXT NOT NULL,
    agent TEXT, model TEXT, mode TEXT,  -- what the user picked, if anything
    agentSession TEXT,
    agentSessionOf TEXT,                -- the preset that knows agentSession
    info TEXT NOT NULL DEFAULT '{}',
    atDesk INTEGER NOT NULL DEFAULT 0,  -- handed off, and not used here since
    createdAt INTEGER NOT NULL, usedAt INTEGER NOT NULL, closedAt INTEGER
  ) STRICT;
  CREATE INDEX sessions_open ON sessions (channel, chat, usedAt) WHERE closedAt IS NULL;
  CREATE INDEX sessions_agent ON sessions (workspace, agentSessionOf, usedAt);
  CREATE INDEX sessions_thread ON sessions (channel, chat, thread, usedAt);
  CREATE INDEX sessions_used ON sessions (usedAt);

  CREATE TABLE runs (
    seq INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    workspace TEXT NOT NULL,
    sender TEXT NOT NULL,
    origin TEXT NOT NULL,               -- typed, forward, schedule or agent
    message TEXT,                       -- the chat message that an edit would name
    state TEXT NOT NULL,                -- preparing, queued, running, done, failed, cancelled, interrupted or parked
    urgent INTEGER NOT NULL DEFAULT 0,
    stopping TEXT,                      -- the state that it was asked to end in
    task BLOB,                          -- until it ends, or for a day if it can be retried
    agent TEXT,
    mode TEXT,                          -- the session's, as the run began
    preview TEXT,
    unasked TEXT NOT NULL DEFAULT '[]', -- the titles of what a window or grant allowed
    cost REAL, currency TEXT,
    createdAt INTEGER NOT NULL, startedAt INTEGER, endedAt INTEGER
  ) STRICT;
  CREATE INDEX runs_session ON runs (session, seq);
  CREATE INDEX runs_started ON runs (session, startedAt);
  CREATE INDEX runs_kept ON runs (session, seq) WHERE task IS NOT NULL;
  CREATE INDEX runs_open ON runs (workspace) WHERE endedAt IS NULL;
  CREATE INDEX runs_message ON runs (message) WHERE message IS NOT NULL;

  -- Open forks. The key stands in for the workspace in the fork's session and runs.
  CREATE TABLE forks (
    key TEXT PRIMARY KEY,
    workspace TEXT NOT NULL,
    session TEXT NOT NULL REFERENCES sessions,
    principal TEXT NOT NULL,
    state TEXT NOT NULL                 -- opening, open or settling
  ) STRICT;

  CREATE TABLE choices (
    id TEXT PRIMARY KEY,
    kind TEXT NOT NULL,
    channel TEXT NOT NULL, chat TEXT NOT NULL, room INTEGER NOT NULL, thread TEXT, session TEXT,
    principal TEXT NOT NULL,
    run TEXT,
    request TEXT,                       -- the runner's id, while an agent waits on this
    digest TEXT NOT NULL,
    shown TEXT NOT NULL,
    summary TEXT NOT NULL,              -- what stays on the card once it is closed
    options TEXT NOT NULL,
    payload BLOB,
    takesText INTEGER NOT NULL,
    code TEXT,                          -- an HMAC of it
    card TEXT NOT NULL,                 -- the first choice shown in the same chat message
    message TEXT,
    createdAt INTEGER NOT NULL, expiresAt INTEGER NOT NULL,
    closedAt INTEGER, outcome TEXT, decidedBy TEXT
  ) STRICT;
  CREATE INDEX choices_open ON choices (channel, chat) WHERE closedAt IS NULL;
  CREATE INDEX choices_run ON choices (run) WHERE run IS NOT NULL;

  CREATE TABLE wrongCodes (scope TEXT PRIMARY KEY, count INTEGER NOT NULL) STRICT;

  -- Open windows and grants. One from the terminal has no chat.
  CREATE TABLE trust (
    id TEXT PRIMARY KEY,
    workspace TEXT NOT NULL,
    channel TEXT, chat TEXT, room INTEGER, thread TEXT, sender TEXT,
    session TEXT, scope TEXT, label TEXT, -- only for a grant
    bypass INTEGER NOT NULL,
    expiresAt INTEGER NOT NULL
  ) STRICT;

  -- Who agreed that an agent may act without asking in a session.
  CREATE TABLE consents (
    session TEXT REFERENCES sessions ON DELETE CASCADE, sender TEXT, agent TEXT, PRIMARY KEY (session, sender, agent)
  ) STRICT, WITHOUT ROWID;

  -- Agents that edited a workspace without asking.
  CREATE TABLE caught (workspace TEXT, agent TEXT, PRIMARY KEY (workspace, agent)) STRICT, WITHOUT ROWID;

  CREATE TABLE outbox (
    seq INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    peer TEXT NOT NULL,
    lane TEXT NOT NULL,                 -- rows in one lane go one at a time, in order
    boot TEXT,                          -- only this boot of the peer may have it
    chat TEXT,
    content BLOB NOT NULL,
    partsSent INTEGER NOT NULL DEFAULT 0,
    createdAt INTEGER NOT NULL,
    message TEXT                        -- set on a sent row that is kept because it may yet bounce
  ) STRICT;
  CREATE INDEX outbox_waiting ON outbox (lane, seq) WHERE message IS NULL;

  CREATE TABLE memories (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL,                 -- note or observation
    channel TEXT NOT NULL, chat TEXT NOT NULL, sender TEXT NOT NULL,
    workspace TEXT,                     -- an observation's
    text TEXT NOT NULL,
    shelf TEXT NOT NULL, drawer TEXT NOT NULL, terms TEXT NOT NULL,
    remote TEXT,                        -- its id in Titen; empty if Titen refused it
    createdAt INTEGER NOT NULL
  ) STRICT;
  CREATE INDEX memories_owner ON memories (channel, chat, sender, kind);
  CREATE INDEX memories_age ON memories (kind, createdAt);
  CREATE INDEX memories_remote ON memories (remote, kind);
  CREATE VIRTUAL TABLE memoryTerms USING fts5 (terms, content = '', detail = none, columnsize = 0, tokenize = ascii);
  INSERT INTO memoryTerms (memoryTerms, rank) VALUES ('secure-delete', 1);
  CREATE TRIGGER memories_index AFTER INSERT ON memories BEGIN
    INSERT INTO memoryTerms (rowid, terms) VALUES (NEW.id, NEW.drawer || replace(NEW.terms, ' ', ' ' || NEW.drawer));
  END;
  CREATE TRIGGER memories_unindex AFTER DELETE ON memories BEGIN
    INSERT INTO memoryTerms (memoryTerms, rowid, terms)
      VALUES ('delete', OLD.id, OLD.drawer || replace(OLD.terms, ' ', ' ' || OLD.drawer));
  END;

  -- What a session's agent has seen already.
  CREATE TABLE sessionMemories (
    session TEXT REFERENCES sessions ON DELETE CASCADE, item INTEGER REFERENCES memories ON DELETE CASCADE,
    PRIMARY KEY (session, item)
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX sessionMemories_item ON sessionMemories (item);

  -- Finished turns that are not yet in memory.
  CREATE TABLE observing (run TEXT PRIMARY KEY REFERENCES runs (id) ON DELETE CASCADE, turn BLOB NOT NULL) STRICT;

  CREATE TABLE titenJobs (
    id INTEGER PRIMARY KEY, kind TEXT NOT NULL, content BLOB NOT NULL,
    failures INTEGER NOT NULL DEFAULT 0, dueAt INTEGER NOT NULL
  ) STRICT;

  CREATE TABLE schedules (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    channel TEXT NOT NULL, chat TEXT NOT NULL, room INTEGER NOT NULL, sender TEXT NOT NULL, thread TEXT,
    threads INTEGER NOT NULL,           -- its session can have a thread of its own
    workspace TEXT NOT NULL,
    typed TEXT NOT NULL, rule TEXT NOT NULL, -- when: as the operator wrote it, and as it was read
    task BLOB NOT NULL,
    session TEXT,
    dueAt INTEGER NOT NULL
  ) STRICT;

  -- What the operator left for agents that use the MCP server.
  CREATE TABLE mcpInbox (
    id INTEGER PRIMARY KEY, text BLOB NOT NULL, createdAt INTEGER NOT NULL,
    lentTo TEXT, lentUntil INTEGER NOT NULL DEFAULT 0
  ) STRICT;
  CREATE INDEX choices_mcp ON choices (request) WHERE kind = 'mcp';

  CREATE TABLE audit (
    id INTEGER PRIMARY KEY,
    at INTEGER NOT NULL,
    event TEXT NOT NULL,
    actor TEXT NOT NULL,
    session TEXT, run TEXT,
    detail TEXT NOT NULL,
    hash TEXT NOT NULL
  ) STRICT;
  CREATE INDEX audit_run ON audit (run) WHERE run IS NOT NULL;
  CREATE INDEX audit_notable ON audit (CASE
    WHEN event = 'run.unasked' THEN 'unasked'
    WHEN event = 'run.started' AND instr(detail, '"bypass":') THEN 'bypass'
    WHEN event = 'request.allowed' AND instr(detail, '"by":"window"') THEN 'window'
    WHEN event = 'request.allowed' AND instr(detail, '"by":"grant"') THEN 'grant'
    WHEN event GLOB 'trust.*' THEN 'trust'
    WHEN event = 'error' OR event GLOB '*.refused' OR event GLOB '*.failed' OR event GLOB '*.bounced' THEN 'trouble'
  END) WHERE CASE
    WHEN event = 'run.unasked' THEN 'unasked'
    WHEN event = 'run.started' AND instr(detail, '"bypass":') THEN 'bypass'
    WHEN event = 'request.allowed' AND instr(detail, '"by":"window"') THEN 'window'
    WHEN event = 'request.allowed' AND instr(detail, '"by":"grant"') THEN 'grant'
    WHEN event GLOB 'trust.*' THEN 'trust'
    WHEN event = 'error' OR event GLOB '*.refused' OR event GLOB '*.failed' OR event GLOB '*.bounced' THEN 'trouble'
  END IS NOT NULL;
  CREATE TRIGGER audit_no_update BEFORE UPDATE ON audit BEGIN SELECT RAISE(ABORT, 'the audit log is append-only'); END;
  CREATE TRIGGER audit_no_delete BEFORE DELETE ON audit BEGIN SELECT RAISE(ABORT, 'the audit log is append-only'); END;
  -- INSERT OR REPLACE skips the delete trigger.
  CREATE TRIGGER audit_no_replace BEFORE INSERT ON audit WHEN NEW.id <= (SELECT max(id) FROM audit)
    BEGIN SELECT RAISE(ABORT, 'the audit log is append-only'); END;
  `,
  `
  -- The workspaces that the operator lets a group use.
  CREATE TABLE roomWorkspaces (
    channel TEXT, chat TEXT, workspace TEXT,
    PRIMARY KEY (channel, chat, workspace)
  ) STRICT, WITHOUT ROWID;

  -- A hash of each recent message's text, to tell an edit from a reaction that arrives as one.
  CREATE TABLE messageHashes (
    channel TEXT, chat TEXT, message TEXT,
    hash TEXT NOT NULL,
    at INTEGER NOT NULL,
    PRIMARY KEY (channel, chat, message)
  ) STRICT, WITHOUT ROWID;

  -- Set on a follow-up that waits behind a paused task of its session.
  ALTER TABLE runs ADD COLUMN held INTEGER NOT NULL DEFAULT 0;
  -- When the task's message was sent, by the platform's clock.
  ALTER TABLE runs ADD COLUMN sentAt INTEGER;
  `,
  `
  -- The gateway's reply to a fact, kept in case the peer sends the fact again.
  ALTER TABLE seen ADD COLUMN reply BLOB;
  ALTER TABLE outbox ADD COLUMN attempt INTEGER NOT NULL DEFAULT 1;

  ALTER TABLE inbox RENAME TO pendingMessages;
  ALTER TABLE mcpInbox RENAME TO mcpMailbox;
  ALTER TABLE runs RENAME COLUMN unasked TO autoAllowed;
  ALTER TABLE memories RENAME COLUMN shelf TO scope;
  ALTER TABLE memories RENAME COLUMN drawer TO termPrefix;

  -- Finds audit rows by kind without reading the whole log.
  DROP INDEX audit_notable;
  CREATE INDEX audit_kind ON audit (CASE
    WHEN event = 'run.unasked' THEN 'unasked'
    WHEN event = 'run.started' AND instr(detail, '"bypass":') THEN 'bypass'
    WHEN event = 'request.allowed' AND instr(detail, '"by":"window"') THEN 'window'
    WHEN event = 'request.allowed' AND instr(detail, '"by":"grant"') THEN 'grant'
    WHEN event GLOB 'trust.*' THEN 'trust'
    WHEN event GLOB '*error' OR event GLOB '*failed' OR event GLOB '*bounced' OR event GLOB '*dropped' OR event GLOB '*refused' OR event GLOB '*rejected' OR event GLOB '*wrong' THEN 'trouble'
  END) WHERE CASE
    WHEN event = 'run.unasked' THEN 'unasked'
    WHEN event = 'run.started' AND instr(detail, '"bypass":') THEN 'bypass'
    WHEN event = 'request.allowed' AND instr(detail, '"by":"window"') THEN 'window'
    WHEN event = 'request.allowed' AND instr(detail, '"by":"grant"') THEN 'grant'
    WHEN event GLOB 'trust.*' THEN 'trust'
    WHEN event GLOB '*error' OR event GLOB '*failed' OR event GLOB '*bounced' OR event GLOB '*dropped' OR event GLOB '*refused' OR event GLOB '*rejected' OR event GLOB '*wrong' THEN 'trouble'
  END IS NOT NULL;
  `,
  `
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

  -- Why a run was paused, if not for an unanswered card: time or budget.
  ALTER TABLE runs ADD COLUMN pauseReason TEXT;

  -- What each chat's tasks cost. A day is a date in the configured time zone, such as 2027-01-31.
  CREATE TABLE spending (
    day TEXT, channel TEXT, chat TEXT, currency TEXT,
    amount REAL NOT NULL,
    PRIMARY KEY (day, channel, chat, currency)
  ) STRICT, WITHOUT ROWID;
  INSERT INTO spending (day, channel, chat, currency, amount)
    SELECT date(endedAt / 1000, 'unixepoch', 'localtime'), channel, chat, currency, total(cost)
    FROM runs JOIN sessions ON sessions.id = session
    WHERE endedAt AND cost > 0 AND currency GLOB '[A-Z][A-Z][A-Z]' GROUP BY 1, 2, 3, 4;

  -- The total cost that an agent last reported for a session.
  CREATE TABLE sessionCosts (
    session TEXT REFERENCES sessions ON DELETE CASCADE, agent TEXT, currency TEXT,
    agentSession TEXT,                  -- the agent's own session, to which the total belongs
    amount REAL NOT NULL,
    PRIMARY KEY (session, agent, currency)
  ) STRICT, WITHOUT ROWID;
  INSERT INTO sessionCosts (session, agent, currency, agentSession, amount)
    SELECT id, agentSessionOf, info ->> '$.usage.cost.currency', agentSession, info ->> '$.usage.cost.amount'
    FROM sessions WHERE agentSessionOf IS NOT NULL
      AND info ->> '$.usage.cost.amount' > 0 AND info ->> '$.usage.cost.currency' GLOB '[A-Z][A-Z][A-Z]';

  -- A day's cost limit, once the operator has allowed more than the config does.
  CREATE TABLE raisedLimits (
    day TEXT, currency TEXT,
    amount REAL NOT NULL,
    PRIMARY KEY (day, currency)
  ) STRICT, WITHOUT ROWID;

  -- How many times schedules queued a task on a day, and how many times the daily cap skipped one.
  CREATE TABLE scheduleCounts (day TEXT PRIMARY KEY, queued INTEGER NOT NULL, skipped INTEGER NOT NULL) STRICT;
  `,
  `
  -- A side session answers one /ask beside a busy session, in the same place. No later message continues it.
  ALTER TABLE sessions ADD COLUMN isSide INTEGER NOT NULL DEFAULT 0;

  -- The overview lists the latest open sessions of every chat.
  CREATE INDEX sessions_recent ON sessions (usedAt) WHERE closedAt IS NULL;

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
  `,
  `
  -- A delivery is a choice's card for one person in one chat. A choice's first delivery has the choice's id.
  CREATE TABLE deliveries (
    id TEXT PRIMARY KEY,
    choice TEXT NOT NULL REFERENCES choices ON DELETE CASCADE,
    channel TEXT NOT NULL, chat TEXT NOT NULL, room INTEGER NOT NULL, thread TEXT,
    recipient TEXT NOT NULL,            -- their id on that channel
    person TEXT,                        -- their name at the time, if they had an entry in 'people'
    why TEXT NOT NULL,
    isQuiet INTEGER NOT NULL DEFAULT 0, -- sent without a notification sound
    offered TEXT,                       -- a JSON list of the options' values, unless it has them all
    code TEXT,                          -- an HMAC of it
    card TEXT NOT NULL,                 -- the first delivery shown in the same chat message
    message TEXT,
    createdAt INTEGER NOT NULL,
    ending TEXT                         -- set if the delivery ended apart from its choice
  ) STRICT;
  CREATE INDEX deliveries_choice ON deliveries (choice);
  INSERT INTO deliveries (id, choice, channel, chat, room, thread, recipient, why, code, card, message, createdAt)
    SELECT id, id, channel, chat, room, thread, principal, 'own', code, card, message, createdAt FROM choices;
  ALTER TABLE choices DROP COLUMN code;
  ALTER TABLE choices DROP COLUMN message;
  -- The file with the card's full text, if 'shown' is only its beginning.
  ALTER TABLE choices ADD COLUMN whole TEXT;

  -- A vote is one person's tap on one channel.
  CREATE TABLE votes (
    choice TEXT NOT NULL REFERENCES choices ON DELETE CASCADE,
    channel TEXT NOT NULL, voter TEXT NOT NULL,
    person TEXT,                        -- their name at the time, if they had an entry in 'people'
    name TEXT NOT NULL,                 -- as cards show it
    value TEXT NOT NULL,
    at INTEGER NOT NULL,
    PRIMARY KEY (choice, channel, voter, value)
  ) STRICT;
  INSERT INTO votes (choice, channel, voter, name, value, at)
    SELECT id, channel, substr(decidedBy, instr(decidedBy, ':') + 1), decidedBy, outcome, closedAt
    FROM choices WHERE decidedBy IS NOT NULL;

  -- An invitation, from its code until its person is served. Without 'role', it adds an id to an existing person.
  CREATE TABLE invitations (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL, role TEXT,
    workspaces TEXT,                    -- a JSON list
    state TEXT NOT NULL,
    code TEXT UNIQUE,                   -- an HMAC of it, until it is spent
    channel TEXT, claimant TEXT,        -- the account that sent the code
    choice TEXT,
    expiresAt INTEGER NOT NULL
  ) STRICT;
  `,
  `
  -- A card's full text is now named by its blob's id, with which its path ended.
  UPDATE choices SET whole = substr(whole, -12) WHERE whole IS NOT NULL;

  -- The joined machines that have connected. 'announcement' is the JSON of what the machine last offered.
  CREATE TABLE machines (name TEXT PRIMARY KEY, announcement TEXT, offlineSince INTEGER) STRICT, WITHOUT ROWID;

  -- The machine that has each slug, or NULL for the gateway's own. The row outlives the workspace and the machine, so
  -- that the slug's sessions, schedules and notes never pass to another machine unasked.
  CREATE TABLE claimedSlugs (slug TEXT COLLATE NOCASE PRIMARY KEY, machine TEXT) STRICT, WITHOUT ROWID;
  INSERT OR IGNORE INTO claimedSlugs (slug) SELECT workspace FROM schedules UNION SELECT workspace FROM sessions;

  -- The joined machine that the run is for, or NULL for the gateway's own.
  ALTER TABLE runs ADD COLUMN machine TEXT;
  `,
  `
  -- An account whose encryption key has changed, until an operator confirms its new safety number.
  CREATE TABLE unconfirmedAccounts (
    channel TEXT, id TEXT,
    safetyNumber TEXT NOT NULL,
    choice TEXT,                        -- the latest card that asked the operators
    PRIMARY KEY (channel, id)
  ) STRICT, WITHOUT ROWID;
  `,
  `
  -- The first words of the run's task, and why the run did not finish, as markdown. Both are scrubbed.
  ALTER TABLE runs ADD COLUMN title TEXT;
  ALTER TABLE runs ADD COLUMN problem TEXT;
  -- Until now, the problem was only on the card that offered Retry, after its first paragraph.
  UPDATE runs SET problem = (SELECT substr(summary, instr(summary, char(10, 10)) + 2) FROM choices
      WHERE run = runs.id AND kind = 'retry' AND instr(summary, char(10, 10)))
    WHERE state IN ('failed', 'interrupted');

  -- The scrubbed diff of each edit that a grant allowed, for which no card has it. 'request' is the runner's id.
  CREATE TABLE grantedEdits (
    run TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE, request TEXT NOT NULL,
    diff TEXT NOT NULL,
    PRIMARY KEY (run, request)
  ) STRICT;

  -- Find who made a grant, and what the agent was told after a card.
  CREATE INDEX audit_grant ON audit (detail ->> '$.trust') WHERE event = 'trust.opened' AND json_valid(detail);
  CREATE INDEX audit_decision ON audit (detail ->> '$.choice', event)
    WHERE event IN ('request.allowed', 'request.rejected', 'run.consented')
      AND instr(detail, '"choice":"') AND json_valid(detail);
  `,
  `
  -- What a turn changed. 'files' is null if that was not counted.
  ALTER TABLE changedTurns ADD COLUMN files INTEGER;
  ALTER TABLE changedTurns ADD COLUMN added INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE changedTurns ADD COLUMN removed INTEGER NOT NULL DEFAULT 0;

  -- The files of a turn that are undone by themselves. 'path' is scrubbed, as it was shown.
  CREATE TABLE undoneFiles (
    seq INTEGER PRIMARY KEY,
    run TEXT NOT NULL REFERENCES changedTurns (run) ON DELETE CASCADE, path TEXT NOT NULL,
    undo TEXT NOT NULL UNIQUE, undoneBy TEXT NOT NULL, undoneAt INTEGER NOT NULL,
    UNIQUE (run, path)
  ) STRICT;
  `,
  `
  -- A sign-in to the review page. A link has its row from the moment that it is sent, and its token once it is opened.
  -- The row outlives the sign-in, so that its proof cannot be used again.
  CREATE TABLE signIns (
    proof TEXT PRIMARY KEY,             -- an HMAC of the link's code, or of a Mini App's launch data
    token TEXT UNIQUE,                  -- an HMAC of it
    channel TEXT NOT NULL, account TEXT NOT NULL,
    name TEXT NOT NULL,                 -- as the chat app shows it
    createdAt INTEGER NOT NULL,
    expiresAt INTEGER NOT NULL
  ) STRICT, WITHOUT ROWID;

  -- The rooms from which an account has lately asked for the review page. That shows that its person is in the room.
  CREATE TABLE roomVisits (
    channel TEXT, account TEXT, room TEXT,
    expiresAt INTEGER NOT NULL,
    PRIMARY KEY (channel, account, room)
  ) STRICT, WITHOUT ROWID;
  `,
];
