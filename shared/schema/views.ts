// SQL views for the states of runs, sessions and cards, shared so that the chat and the dashboard agree. They are
// temporary views, created on each connection, so changing one needs no migration.
import type { Database } from 'better-sqlite3';
import { PAUSED_DAY_SETTING } from './budget.ts';
import { CARDS_VIEW_SQL } from './cards.ts';

/**
 * SQL for the state that users see for a run. It is the stored state, with three additions: `awaiting` while the agent
 * waits for a person, `held` while the run is queued behind a paused task, and `parked` while it is queued and the daily
 * cost limit has paused all work, its agent is at its usage limit, or it must be confirmed after its machine was offline.
 */
const RUN_STATES_SQL = `
  SELECT seq, id, CASE
    WHEN state = 'running' AND EXISTS (SELECT 1 FROM choices
      WHERE run = runs.id AND request IS NOT NULL AND closedAt IS NULL) THEN 'awaiting'
    WHEN held AND endedAt IS NULL THEN 'held'
    WHEN state IN ('preparing', 'queued')
      AND EXISTS (SELECT 1 FROM settings WHERE name = '${PAUSED_DAY_SETTING}' AND value != '') THEN 'parked'
    WHEN pauseReason IN ('usage', 'offline') AND endedAt IS NULL THEN 'parked'
    ELSE state END AS state
  FROM runs`;

/**
 * SQL for the state that users see for a session. The first case that applies wins:
 * 1. The state of the session's unfinished run.
 * 2. `parked`, if a paused task can be resumed and no later task has started.
 * 3. `background`, if the session has background jobs.
 * 4. The state of the run that ended last.
 * A queue holds at most 100 runs, so only the newest 101 runs are searched.
 */
const SESSION_STATES_SQL = `
  SELECT id, iif(closedAt, 'closed', coalesce(
    (SELECT CASE runStates.state WHEN 'preparing' THEN 'queued' WHEN 'held' THEN 'parked' ELSE runStates.state END
      FROM runs INDEXED BY runs_open JOIN runStates USING (seq)
      WHERE endedAt IS NULL AND session = sessions.id ORDER BY runs.state = 'running' DESC, held LIMIT 1),
    (SELECT 'parked' FROM runs AS paused
      WHERE session = sessions.id AND task IS NOT NULL AND state = 'parked' AND NOT EXISTS
        (SELECT 1 FROM runs WHERE session = sessions.id AND startedAt >= paused.endedAt AND id != paused.id)),
    (SELECT 'background' FROM jobs WHERE session = sessions.id),
    (SELECT replace(state, 'interrupted', 'failed')
      FROM (SELECT state, seq, endedAt FROM runs WHERE session = sessions.id ORDER BY seq DESC LIMIT 101)
      ORDER BY endedAt DESC, seq DESC LIMIT 1),
    'idle')) AS state
  FROM sessions`;

export const VIEWS = { runStates: RUN_STATES_SQL, sessionStates: SESSION_STATES_SQL, cards: CARDS_VIEW_SQL };

export function createViews(database: Database) {
  for (const [name, sql] of Object.entries(VIEWS)) database.exec(`CREATE TEMP VIEW ${name} AS ${sql}`);
}
