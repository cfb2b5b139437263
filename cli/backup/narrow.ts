// A restore allows nothing that the present database does not. Where that cannot be read, it allows nothing.
import type { Sql } from '../../shared/schema/sql.ts';
import type { Present } from './present.ts';

/** Groups and their workspaces stay as they are now. Returns the names of the backup's groups that are not served. */
export function keepPresentGroups(db: Sql, present: Present) {
  const before = db.all<{ channel: string; id: string; name: string }>`SELECT channel, id, coalesce(title, id) AS name
    FROM chats WHERE pairedAt IS NOT NULL ORDER BY name`;
  const served = present.read('SELECT channel, id, pairedAt, title FROM chats WHERE pairedAt IS NOT NULL') ?? [];
  db.run`UPDATE chats SET pairedAt = NULL`;
  for (const { channel, id, pairedAt, title } of served)
    db.run`INSERT INTO chats (channel, id, pairedAt, title) VALUES (${channel}, ${id}, ${pairedAt}, ${title})
      ON CONFLICT DO UPDATE SET pairedAt = excluded.pairedAt, title = excluded.title`;
  db.run`DELETE FROM roomWorkspaces`;
  for (const { channel, chat, workspace } of present.read('SELECT channel, chat, workspace FROM roomWorkspaces') ?? [])
    db.run`INSERT INTO roomWorkspaces (channel, chat, workspace) VALUES (${channel}, ${chat}, ${workspace})`;
  return before
    .filter((group) => !served.some(({ channel, id }) => channel === group.channel && id === group.id))
    .map(({ name }) => name);
}

/** Consents stay as they are now. Tripwire marks and wrong codes count from either database. */
export function keepPresentStanding(db: Sql, present: Present) {
  db.run`DELETE FROM consents`;
  for (const { session, sender, agent } of present.read('SELECT session, sender, agent FROM consents') ?? [])
    db.run`INSERT INTO consents (session, sender, agent) SELECT id, ${sender}, ${agent} FROM sessions WHERE id = ${session}`;
  for (const { workspace, agent } of present.read('SELECT workspace, agent FROM caught') ?? [])
    db.run`INSERT OR IGNORE INTO caught (workspace, agent) VALUES (${workspace}, ${agent})`;
  for (const { scope, count } of present.read('SELECT scope, count FROM wrongCodes') ?? [])
    db.run`INSERT INTO wrongCodes (scope, count) VALUES (${scope}, ${count})
      ON CONFLICT DO UPDATE SET count = max(count, excluded.count)`;
}

interface Schedule {
  id: number;
  name: string;
  /** Sealed with a random IV, so it tells a schedule from one of another history that has the same number. */
  task: Buffer;
}

/** Keeps the backup's schedules that still exist, or `all` of them. Names those of either database that do not stay. */
export function keepPresentSchedules(db: Sql, present: Present, all: boolean) {
  const before = db.all<Schedule>`SELECT id, typed || ' @' || workspace AS name, task FROM schedules`;
  const now = present.read<Schedule>("SELECT id, typed || ' @' || workspace AS name, task FROM schedules") ?? [];
  const onlyIn = (these: Schedule[], those: Schedule[]) =>
    these.filter(({ task }) => !those.some((other) => other.task.equals(task)));
  const removed = all ? [] : onlyIn(before, now);
  for (const { id } of removed) db.run`DELETE FROM schedules WHERE id = ${id}`;
  return { removed: removed.map(({ name }) => name), newer: onlyIn(now, before).map(({ name }) => name) };
}

/**
 * Erases what was forgotten since, and returns how many items that is. `sharedUntil` is when the two histories parted:
 * the present database never held what was remembered later, so it cannot have forgotten it.
 */
export function forgetAgain(db: Sql, present: Present, sharedUntil: number) {
  const remembered = present.read<{ id: number }>('SELECT id FROM memories');
  if (!remembered) return 0;
  const ids = JSON.stringify(remembered.map(({ id }) => id));
  return db.run`DELETE FROM memories WHERE createdAt <= ${sharedUntil} AND id NOT IN (SELECT value FROM json_each(${ids}))`;
}

/** What Titen has yet to erase: jobs in a 1.0.0 database, and orders in a later one. Each is sealed, so it is of use only under the same key. */
export function keepPendingErasures(db: Sql, present: Present) {
  const key = db.get<{ value: string }>`SELECT value FROM settings WHERE name = 'key'`?.value ?? '';
  const jobs = present.read(
    "SELECT content, dueAt FROM titenJobs, settings WHERE kind = 'purge' AND name = 'key' AND value = ?",
    key,
  );
  for (const { content, dueAt } of jobs ?? [])
    db.run`INSERT INTO titenJobs (kind, content, dueAt) VALUES ('purge', ${content}, ${dueAt})`;
  const orders = present.read(
    "SELECT id, peer, lane, content, createdAt FROM outbox, settings WHERE lane = 'memory.erase' AND name = 'key' AND value = ?",
    key,
  );
  for (const { id, peer, lane, content, createdAt } of orders ?? [])
    db.run`INSERT INTO outbox (id, peer, lane, content, createdAt) VALUES (${id}, ${peer}, ${lane}, ${content}, ${createdAt})`;
}
