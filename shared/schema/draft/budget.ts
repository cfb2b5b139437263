import * as z from 'zod/v4';

export const SQL = `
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
`;

const spendingFields = { currency: z.string(), amount: z.number(), limit: z.number() };

export const EVENTS = {
  'run.paused': { why: z.string() },
  'budget.warned': spendingFields,
  'budget.paused': spendingFields,
  'budget.raised': spendingFields,
  'budget.resumed': {},
};
