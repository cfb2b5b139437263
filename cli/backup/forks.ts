// A backup does not include the forks' git worktrees, so a restore updates the database to match those on disk.
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { isFork, mainWorkspaceOf } from '../../shared/base/forks.ts';
import type { Home } from '../../shared/base/home.ts';
import type { Sql } from '../../shared/schema/sql.ts';
import { closeSessionsOfFork } from '../../shared/schema/void.ts';
import type { CurrentDatabase } from './current.ts';

/** Copies a fork and its session from the current database. Returns false if that database does not have them. */
function adoptFork(db: Sql, current: CurrentDatabase, key: string) {
  const fork = current.read((sql) => sql.from('forks', ['session', 'principal']).get`WHERE key = ${key}`);
  const session = current.read(
    (sql) =>
      sql.from('sessions', [
        'id',
        'channel',
        'chat',
        'room',
        'sender',
        'thread',
        'ownThread',
        'threadName',
        'title',
        'agent',
        'model',
        'mode',
        'agentSession',
        'agentSessionOf',
        'info',
        'createdAt',
        'usedAt',
      ]).get`WHERE id = ${fork?.session}`,
  );
  if (!fork || !session) return false;
  db.insert('sessions', { ...session, workspace: key }, 'IGNORE');
  // The task is read by itself, because an older database has no such column.
  const task = current.read((sql) => sql.from('forks', ['task']).get`WHERE key = ${key}`)?.task;
  db.insert('forks', { ...fork, key, task, workspace: mainWorkspaceOf(key), state: 'open' });
  // Copy which chats have this fork selected. Otherwise their next task would run in the main checkout.
  const chats = current.read((sql) => sql.from('chats', ['channel', 'id']).all`WHERE workspace = ${key}`);
  for (const { channel, id } of chats ?? [])
    db.run`INSERT INTO chats (channel, id, workspace) VALUES (${channel}, ${id}, ${key})
      ON CONFLICT DO UPDATE SET workspace = excluded.workspace`;
  return true;
}

/**
 * Closes the backup's forks whose worktree is gone, and copies in the forks that were made after the backup. The
 * result's `unknown` lists worktrees that neither database knows.
 */
export function matchForksToDisk(db: Sql, current: CurrentDatabase, home: Home) {
  const forksOnDisk = existsSync(home.forks) ? readdirSync(home.forks).filter(isFork) : [];
  const forksInBackup = db.texts`SELECT key FROM forks`;
  const endedForks = forksInBackup.filter((forkKey) => !forksOnDisk.includes(forkKey));
  for (const forkKey of endedForks) {
    db.run`DELETE FROM forks WHERE key = ${forkKey}`;
    closeSessionsOfFork(db, forkKey);
  }
  const adoptedForks: string[] = [];
  const unknownFolders: string[] = [];
  for (const forkKey of forksOnDisk.filter((forkKey) => !forksInBackup.includes(forkKey))) {
    if (adoptFork(db, current, forkKey)) adoptedForks.push(forkKey);
    else unknownFolders.push(join(home.forks, forkKey));
  }
  return { ended: endedForks, kept: adoptedForks, unknown: unknownFolders };
}
