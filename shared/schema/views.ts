// The states that both the chat and the dashboard show, each defined once. The views are temporary and created on each
// connection, so changing one needs no migration.
import type { Database } from 'better-sqlite3';
import { CARDS } from './cards.ts';

/** A run's stored state, or `awaiting` while its agent waits for a person, or `held` while it waits behind a paused task. */
const RUN_STATES = `
  SELECT seq, id, CASE
    WHEN state = 'running' AND EXISTS (SELECT 1 FROM choices
      WHERE run = runs.id AND request IS NOT NULL AND closedAt IS NULL) THEN 'awaiting'
    WHEN held AND endedAt IS NULL THEN 'held'
    ELSE state END AS state
  FROM runs`;

/**
 * A session has the state of its open run. With no open run, it is `parked` if a paused task can still be resumed and no
 * later task has started. Otherwise it has the state of the run that ended last. That run is among the newest 101,
 * since a queue holds at most 100.
 */
const SESSION_STATES = `
  SELECT id, iif(closedAt, 'closed', coalesce(
    (SELECT CASE runStates.state WHEN 'preparing' THEN 'queued' WHEN 'held' THEN 'parked' ELSE runStates.state END
      FROM runs INDEXED BY runs_open JOIN runStates USING (seq)
      WHERE endedAt IS NULL AND session = sessions.id ORDER BY runs.state = 'running' DESC, held LIMIT 1),
    (SELECT 'parked' FROM runs AS paused
      WHERE session = sessions.id AND task IS NOT NULL AND state = 'parked' AND NOT EXISTS
        (SELECT 1 FROM runs WHERE session = sessions.id AND startedAt >= paused.endedAt AND id != paused.id)),
    (SELECT replace(state, 'interrupted', 'failed')
      FROM (SELECT state, seq, endedAt FROM runs WHERE session = sessions.id ORDER BY seq DESC LIMIT 101)
      ORDER BY endedAt DESC, seq DESC LIMIT 1),
    'idle')) AS state
  FROM sessions`;

export const VIEWS = { runStates: RUN_STATES, sessionStates: SESSION_STATES, cards: CARDS };

export function createViews(database: Database) {
  for (const [name, sql] of Object.entries(VIEWS)) database.exec(`CREATE TEMP VIEW ${name} AS ${sql}`);
}
