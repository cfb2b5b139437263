// A backup holds no worktree, so the disk says which forks a restored database has.
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { isFork, mainWorkspaceOf } from '../../shared/base/forks.ts';
import type { Home } from '../../shared/base/home.ts';
import type { Sql } from '../../shared/schema/sql.ts';
import type { Present } from './present.ts';

/** Its conversation goes back to the main workspace. */
function endFork(db: Sql, key: string) {
  db.run`DELETE FROM forks WHERE key = ${key}`;
  db.run`UPDATE chats SET workspace = ${mainWorkspaceOf(key)} WHERE workspace = ${key}`;
  db.run`UPDATE sessions SET workspace = ${mainWorkspaceOf(key)}, agentSession = NULL, closedAt = ${Date.now()}, usedAt = createdAt
    WHERE workspace = ${key}`;
}

/** Takes over a fork with its session. Says whether the present database had them. */
function adoptFork(db: Sql, present: Present, key: string) {
  const [s] =
    present.read('SELECT sessions.*, principal FROM forks JOIN sessions ON id = session WHERE key = ?', key) ?? [];
  if (!s) return false;
  db.run`INSERT OR IGNORE INTO sessions (id, channel, chat, room, sender, thread, ownThread, threadName, workspace, title,
      agent, model, mode, agentSession, agentSessionOf, info, createdAt, usedAt)
    VALUES (${s.id}, ${s.channel}, ${s.chat}, ${s.room}, ${s.sender}, ${s.thread}, ${s.ownThread}, ${s.threadName}, ${key},
      ${s.title}, ${s.agent}, ${s.model}, ${s.mode}, ${s.agentSession}, ${s.agentSessionOf}, ${s.info}, ${s.createdAt}, ${s.usedAt})`;
  db.run`INSERT INTO forks (key, workspace, session, principal, state)
    VALUES (${key}, ${mainWorkspaceOf(key)}, ${s.id}, ${s.principal}, 'open')`;
  // A chat that is working in the fork must not find its next task run in the main checkout.
  for (const { channel, id } of present.read('SELECT channel, id FROM chats WHERE workspace = ?', key) ?? [])
    db.run`INSERT INTO chats (channel, id, workspace) VALUES (${channel}, ${id}, ${key})
      ON CONFLICT DO UPDATE SET workspace = excluded.workspace`;
  return true;
}

/** Ends the backup's forks that are gone and adopts newer ones. `unknown` has the folders that neither database knows. */
export function matchForksToDisk(db: Sql, present: Present, home: Home) {
  const onDisk = existsSync(home.forks) ? readdirSync(home.forks).filter(isFork) : [];
  const inBackup = db.all<{ key: string }>`SELECT key FROM forks`.map(({ key }) => key);
  const ended = inBackup.filter((key) => !onDisk.includes(key));
  for (const key of ended) endFork(db, key);
  const kept: string[] = [];
  const unknown: string[] = [];
  for (const key of onDisk.filter((key) => !inBackup.includes(key))) {
    if (adoptFork(db, present, key)) kept.push(key);
    else unknown.push(join(home.forks, key));
  }
  return { ended, kept, unknown };
}
