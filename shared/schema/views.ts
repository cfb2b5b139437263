// The rules that both the chat and the dashboard show, written once. They are temporary views, made on each
// connection, so changing one needs no migration.
import type { Database } from 'better-sqlite3';

/** A run's state as people are told it: it may be waiting for a person, or be held behind a paused task. */
const RUN_STATES = `
  SELECT id, CASE
    WHEN state = 'running' AND EXISTS (SELECT 1 FROM choices
      WHERE run = runs.id AND request IS NOT NULL AND closedAt IS NULL) THEN 'awaiting'
    WHEN held AND endedAt IS NULL THEN 'parked'
    ELSE state END AS state
  FROM runs`;

/**
 * A session's state is that of its open run. With none, it is paused while a task can be resumed and no later one has
 * started. Otherwise it is that of the run that ended last, which a full queue can put 100 places before the newest.
 */
const SESSION_STATES = `
  SELECT id, iif(closedAt, 'closed', coalesce(
    (SELECT replace(runStates.state, 'preparing', 'queued')
      FROM runs INDEXED BY runs_open JOIN runStates USING (id)
      WHERE endedAt IS NULL AND session = sessions.id ORDER BY runs.state = 'running' DESC, held LIMIT 1),
    (SELECT 'parked' FROM runs AS paused
      WHERE session = sessions.id AND task IS NOT NULL AND state = 'parked' AND NOT EXISTS
        (SELECT 1 FROM runs WHERE session = sessions.id AND startedAt >= paused.endedAt AND id != paused.id)),
    (SELECT replace(state, 'interrupted', 'failed')
      FROM (SELECT state, seq, endedAt FROM runs WHERE session = sessions.id ORDER BY seq DESC LIMIT 101)
      ORDER BY endedAt DESC, seq DESC LIMIT 1),
    'idle')) AS state
  FROM sessions`;

export const VIEWS = { runStates: RUN_STATES, sessionStates: SESSION_STATES };

export function createViews(database: Database) {
  for (const [name, sql] of Object.entries(VIEWS)) database.exec(`CREATE TEMP VIEW ${name} AS ${sql}`);
}
