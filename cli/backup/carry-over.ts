// A restore copies some data from the current database into the backup's copy (`db`), so that it never brings back a
// permission that was revoked after the backup. If the current permissions cannot be read, all are dropped.
import * as z from 'zod/v4';
import type { Sql } from '../../shared/schema/sql.ts';
import type { CurrentDatabase } from './current.ts';

const readConfirmedGroups = (sql: Sql) =>
  sql.from('chats', ['channel', 'id', 'pairedAt', 'title'])
    .all`WHERE pairedAt IS NOT NULL ORDER BY coalesce(title, id)`;

/** Keeps the current groups and their workspaces. Returns the names of the backup's groups that are no longer served. */
export function keepCurrentGroups(db: Sql, current: CurrentDatabase) {
  const backupGroups = readConfirmedGroups(db);
  const currentGroups = current.read(readConfirmedGroups) ?? [];
  db.run`UPDATE chats SET pairedAt = NULL`;
  for (const { channel, id, pairedAt, title } of currentGroups)
    db.run`INSERT INTO chats (channel, id, pairedAt, title) VALUES (${channel}, ${id}, ${pairedAt}, ${title})
      ON CONFLICT DO UPDATE SET pairedAt = excluded.pairedAt, title = excluded.title`;
  db.run`DELETE FROM roomWorkspaces`;
  const bindings = current.read((sql) => sql.from('roomWorkspaces', ['channel', 'chat', 'workspace']).all``);
  for (const binding of bindings ?? []) db.insert('roomWorkspaces', binding);
  return backupGroups
    .filter((group) => !currentGroups.some(({ channel, id }) => channel === group.channel && id === group.id))
    .map(({ id, title }) => title ?? id);
}

/** Replaces the backup's consents with the current ones, for the sessions that the backup has. */
export function keepCurrentConsents(db: Sql, current: CurrentDatabase) {
  db.run`DELETE FROM consents`;
  const consents = current.read((sql) => sql.from('consents', ['session', 'sender', 'agent']).all``);
  for (const { session, sender, agent } of consents ?? [])
    db.run`INSERT INTO consents (session, sender, agent) SELECT id, ${sender}, ${agent} FROM sessions WHERE id = ${session}`;
}

/** Adds the current record of agents that the tripwire stopped, and of wrong approval codes, to the backup's record. */
export function mergeViolations(db: Sql, current: CurrentDatabase) {
  const tripwireMarks = current.read((sql) => sql.from('caught', ['workspace', 'agent']).all``);
  for (const mark of tripwireMarks ?? []) db.insert('caught', mark, 'IGNORE');
  const wrongCodes = current.read((sql) => sql.from('wrongCodes', ['scope', 'count']).all``);
  for (const { scope, count } of wrongCodes ?? [])
    db.run`INSERT INTO wrongCodes (scope, count) VALUES (${scope}, ${count})
      ON CONFLICT DO UPDATE SET count = max(count, excluded.count)`;
}

const readSchedules = (sql: Sql) => sql.from('schedules', ['id', 'typed', 'workspace', 'task']).all``;
type Schedule = ReturnType<typeof readSchedules>[number];

const scheduleLabel = ({ typed, workspace }: Schedule) => `${typed} @${workspace}`;

/**
 * The `schedules` that are not in `others`. They are compared by their encrypted task, which a random IV makes unique,
 * because two databases may use the same id for different schedules.
 */
const schedulesMissingFrom = (others: Schedule[], schedules: Schedule[]) =>
  schedules.filter(({ task }) => !others.some((other) => other.task.equals(task)));

/**
 * Deletes the backup's schedules that were removed after the backup, unless `keepAll` is set. Returns their names, and
 * the names of the newer schedules that the restore loses.
 */
export function dropRemovedSchedules(db: Sql, current: CurrentDatabase, keepAll: boolean) {
  const backupSchedules = readSchedules(db);
  const currentSchedules = current.read(readSchedules) ?? [];
  const removedSchedules = keepAll ? [] : schedulesMissingFrom(currentSchedules, backupSchedules);
  for (const { id } of removedSchedules) db.run`DELETE FROM schedules WHERE id = ${id}`;
  return {
    removed: removedSchedules.map(scheduleLabel),
    newer: schedulesMissingFrom(backupSchedules, currentSchedules).map(scheduleLabel),
  };
}

/**
 * Deletes the memories that were forgotten after the backup, and returns how many. Memories made after `divergedAt`
 * stay: the current database never had them, so their absence does not mean that they were forgotten.
 */
export function dropForgottenMemories(db: Sql, current: CurrentDatabase, divergedAt: number) {
  const currentMemories = current.read((sql) => sql.from('memories', ['id']).all``);
  if (!currentMemories) return 0;
  const ids = JSON.stringify(currentMemories.map(({ id }) => id));
  return db.run`DELETE FROM memories WHERE createdAt <= ${divergedAt} AND id NOT IN (SELECT value FROM json_each(${ids}))`;
}

const readKeyId = (sql: Sql) => sql.from('settings', ['value']).get`WHERE name = 'key'`?.value;

/**
 * Keeps the requests to delete a memory that have not reached the Titen server yet. Version 1.0.0 queued them in
 * `titenJobs`, and later versions use `outbox`. They are encrypted, so both databases must use the same key.
 */
export function keepPendingErasures(db: Sql, current: CurrentDatabase) {
  if (current.read(readKeyId) !== readKeyId(db)) return;
  const jobs = current.read((sql) => sql.from('titenJobs', ['kind', 'content', 'dueAt']).all`WHERE kind = 'purge'`);
  for (const job of jobs ?? []) db.insert('titenJobs', job);
  const orders = current.read(
    (sql) => sql.from('outbox', ['id', 'peer', 'lane', 'content', 'createdAt']).all`WHERE lane = 'memory.erase'`,
  );
  for (const order of orders ?? []) db.insert('outbox', order);
}

/** Keeps the ids of handled messages, so that one that is delivered again is not handled twice. */
export function keepSeenFacts(db: Sql, current: CurrentDatabase) {
  const facts = current.read((sql) => sql.from('seen', ['peer', 'fact', 'at']).all``);
  for (const fact of facts ?? []) db.insert('seen', fact, 'IGNORE');
}

const SqliteSequenceRow = z.object({ name: z.string(), seq: z.number() });

/** Keeps the highest ids used, so that no new note or schedule gets the number of an earlier one. */
export function keepIdSequences(db: Sql, current: CurrentDatabase) {
  const sequences = current.read((sql) => sql.select(SqliteSequenceRow).all`SELECT name, seq FROM sqlite_sequence`);
  for (const { name, seq } of sequences ?? []) {
    const updatedRowCount = db.run`UPDATE sqlite_sequence SET seq = max(seq, ${seq}) WHERE name = ${name}`;
    if (!updatedRowCount) db.run`INSERT INTO sqlite_sequence (name, seq) VALUES (${name}, ${seq})`;
  }
}
