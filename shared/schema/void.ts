import { mainWorkspaceOf } from '../base/forks.ts';
import type { Sql } from './sql.ts';

/**
 * Cancels all pending work. Used after restoring a backup, so that old work does not run twice, and after the key
 * changes, when that work can no longer be decrypted.
 */
export function cancelPendingWork(db: Sql) {
  const now = Date.now();
  db.run`DELETE FROM pendingMessages`;
  db.run`DELETE FROM outbox`;
  db.run`DELETE FROM grants WHERE term IN ('timed', 'task')`;
  db.run`DELETE FROM queuedRequests`;
  db.run`DELETE FROM usageLimits`;
  db.run`DELETE FROM observing`;
  db.run`DELETE FROM titenJobs`;
  db.run`DELETE FROM mcpMailbox`;
  db.run`DELETE FROM invitations`;
  db.run`UPDATE signIns SET expiresAt = 0`;
  db.run`UPDATE seen SET reply = NULL WHERE reply IS NOT NULL`;
  db.run`UPDATE forks SET state = 'open'`;
  db.run`UPDATE choices SET closedAt = ${now}, outcome = 'withdrawn', payload = NULL WHERE closedAt IS NULL`;
  db.run`UPDATE runs SET state = 'cancelled', endedAt = ${now} WHERE endedAt IS NULL`;
  db.run`UPDATE runs SET task = NULL WHERE task IS NOT NULL`;
  db.run`UPDATE sessions SET ownThread = 0 WHERE thread IS NULL AND ownThread`;
}

/**
 * Closes an ended fork's sessions, and points its chats back at the main workspace. A chat without threads continues
 * its most recently used session, so the closed sessions are backdated: to `latestUsedAt` at the latest, or to their
 * creation if that is not given.
 */
export function closeSessionsOfFork(db: Sql, forkKey: string, latestUsedAt?: number) {
  db.run`UPDATE chats SET workspace = ${mainWorkspaceOf(forkKey)} WHERE workspace = ${forkKey}`;
  db.run`UPDATE sessions SET workspace = ${mainWorkspaceOf(forkKey)}, agentSession = NULL, closedAt = ${Date.now()},
    usedAt = min(usedAt, coalesce(${latestUsedAt}, createdAt)) WHERE workspace = ${forkKey}`;
}
