// A restore copies some data from the current database into the backup's copy (`db`), so that it never brings back a
// permission that was revoked after the backup. If the current permissions cannot be read, all are dropped.
import * as z from 'zod/v4';
import { LOCK_AT_START_SETTING } from '../../shared/schema/grants.ts';
import type { Sql } from '../../shared/schema/sql.ts';
import type { CurrentDatabase } from './current.ts';

const readConfirmedGroups = (sql: Sql) =>
  sql.from('chats', ['channel', 'id', 'pairedAt', 'title'])
    .all`WHERE pairedAt IS NOT NULL ORDER BY coalesce(title, id)`;

/**
 * Replaces the backup's group chats, and the workspaces that they may use, with those of the current database. Returns
 * the names of the backup's groups that Caraka no longer serves.
 */
export function keepCurrentGroups(db: Sql, current: CurrentDatabase) {
  const backupGroups = readConfirmedGroups(db);
  const currentGroups = current.read(readConfirmedGroups) ?? [];
  db.run`UPDATE chats SET pairedAt = NULL`;
  for (const { channel, id, pairedAt, title } of currentGroups)
    db.run`INSERT INTO chats (channel, id, pairedAt, title) VALUES (${channel}, ${id}, ${pairedAt}, ${title})
      ON CONFLICT DO UPDATE SET pairedAt = excluded.pairedAt, title = excluded.title`;
  db.run`DELETE FROM roomWorkspaces`;
  const roomWorkspaceRows = current.read((sql) => sql.from('roomWorkspaces', ['channel', 'chat', 'workspace']).all``);
  for (const roomWorkspaceRow of roomWorkspaceRows ?? []) db.insert('roomWorkspaces', roomWorkspaceRow);
  return backupGroups
    .filter((group) => !currentGroups.some(({ channel, id }) => channel === group.channel && id === group.id))
    .map(({ id, title }) => title ?? id);
}

/**
 * Replaces the grants in the backup with those in the current database, so that an ended grant stays ended. Grants for
 * sessions that are not open in the backup are skipped.
 */
export function keepCurrentGrants(db: Sql, current: CurrentDatabase) {
  db.run`DELETE FROM grants`;
  const grants = current.read((sql) => sql.from('grants').all`WHERE term IN ('session', 'lasting') ORDER BY rowid`);
  for (const grant of grants ?? [])
    if (!grant.session || db.exists`SELECT 1 FROM sessions WHERE id = ${grant.session} AND closedAt IS NULL`)
      db.insert('grants', grant);
  const endedConfigGrants = current.read((sql) => sql.from('endedConfigGrants', ['id']).all``);
  for (const endedGrant of endedConfigGrants ?? []) db.insert('endedConfigGrants', endedGrant, 'IGNORE');
  const sandboxSwitches = current.read((sql) => sql.from('sandboxSwitches').all``);
  if (!sandboxSwitches) return;
  db.run`DELETE FROM sandboxSwitches`;
  for (const sandboxSwitch of sandboxSwitches) db.insert('sandboxSwitches', sandboxSwitch);
}

/**
 * Copies the current database's workspace locks into the restored one. If the current database is damaged or lacks part
 * of the backup's history (`wasFullyCompared` is false), locks may be missing. The gateway then locks every workspace
 * at its next start, which suspends the sandbox and the config's grants.
 */
export function keepCurrentLocks(db: Sql, current: CurrentDatabase, wasFullyCompared: boolean) {
  db.run`DELETE FROM locks`;
  for (const lock of current.read((sql) => sql.from('locks', ['workspace']).all``) ?? []) db.insert('locks', lock);
  const isLockPending = current.read(
    (sql) => sql.exists`SELECT 1 FROM settings WHERE name = ${LOCK_AT_START_SETTING} AND value = 'true'`,
  );
  db.insert(
    'settings',
    { name: LOCK_AT_START_SETTING, value: String(!wasFullyCompared || Boolean(isLockPending)) },
    'REPLACE',
  );
}

/**
 * Copies two security records from the current database into the backup, so that a restore cannot reset them: the
 * agents that the tripwire stopped, and the counts of wrong approval codes.
 */
export function mergeTripwiresAndWrongCodes(db: Sql, current: CurrentDatabase) {
  const trippedAgents = current.read((sql) => sql.from('caught', ['workspace', 'agent']).all``);
  for (const trippedAgent of trippedAgents ?? []) db.insert('caught', trippedAgent, 'IGNORE');
  const wrongCodes = current.read((sql) => sql.from('wrongCodes', ['scope', 'count']).all``);
  for (const { scope, count } of wrongCodes ?? [])
    db.run`INSERT INTO wrongCodes (scope, count) VALUES (${scope}, ${count})
      ON CONFLICT DO UPDATE SET count = max(count, excluded.count)`;
}

/** Replaces the backup's unconfirmed accounts with the current ones, so that a restore lets no changed key in. */
export function keepUnconfirmedAccounts(db: Sql, current: CurrentDatabase) {
  const accounts = current.read((sql) => sql.from('unconfirmedAccounts', ['channel', 'id', 'safetyNumber']).all``);
  if (!accounts) return;
  db.run`DELETE FROM unconfirmedAccounts`;
  for (const account of accounts) db.insert('unconfirmedAccounts', account);
}

const readSchedules = (sql: Sql) => sql.from('schedules', ['id', 'typed', 'workspace', 'task']).all``;
type Schedule = ReturnType<typeof readSchedules>[number];

const scheduleLabel = ({ typed, workspace }: Schedule) => `${typed} @${workspace}`;

/**
 * Returns the `schedules` that are not in `others`. Ids cannot be compared, because the backup and the current database
 * may each have a different schedule 3. The encrypted task is compared instead, since its random IV makes it unique.
 */
const schedulesMissingFrom = (others: Schedule[], schedules: Schedule[]) =>
  schedules.filter(({ task }) => !others.some((other) => other.task.equals(task)));

/**
 * Deletes from the backup any schedule that the user has since removed, unless `keepAll` is set. Returns the names of
 * those schedules, and of the schedules made after the backup, which the restore loses.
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
  const idsJson = JSON.stringify(currentMemories.map(({ id }) => id));
  return db.run`DELETE FROM memories WHERE createdAt <= ${divergedAt} AND id NOT IN (SELECT value FROM json_each(${idsJson}))`;
}

const readKeyId = (sql: Sql) => sql.from('settings', ['value']).get`WHERE name = 'key'`?.value;

/**
 * Keeps the requests to delete a memory that have not reached the Titen server yet. Version 1.0.0 queued them in
 * `titenJobs`, and later versions use `outbox`. They are encrypted, so both databases must use the same key.
 */
export function keepPendingErasures(db: Sql, current: CurrentDatabase) {
  if (current.read(readKeyId) !== readKeyId(db)) return;
  const erasureJobs = current.read(
    (sql) => sql.from('titenJobs', ['kind', 'content', 'dueAt']).all`WHERE kind = 'purge'`,
  );
  for (const job of erasureJobs ?? []) db.insert('titenJobs', job);
  const erasureOrders = current.read(
    (sql) => sql.from('outbox', ['id', 'peer', 'lane', 'content', 'createdAt']).all`WHERE lane = 'memory.erase'`,
  );
  for (const order of erasureOrders ?? []) db.insert('outbox', order);
}

/**
 * Copies the ids of facts that the gateway has handled into the backup, so that a resent message does not run twice.
 */
export function keepSeenFacts(db: Sql, current: CurrentDatabase) {
  const seenFacts = current.read((sql) => sql.from('seen', ['peer', 'fact', 'at']).all``);
  for (const fact of seenFacts ?? []) db.insert('seen', fact, 'IGNORE');
}

const SqliteSequenceRow = z.object({ name: z.string(), seq: z.number() });

/** Copies SQLite's AUTOINCREMENT counters into the backup, so that a new note or schedule never reuses an id. */
export function keepIdSequences(db: Sql, current: CurrentDatabase) {
  const sequences = current.read((sql) => sql.select(SqliteSequenceRow).all`SELECT name, seq FROM sqlite_sequence`);
  for (const { name, seq } of sequences ?? []) {
    const updatedRowCount = db.run`UPDATE sqlite_sequence SET seq = max(seq, ${seq}) WHERE name = ${name}`;
    if (!updatedRowCount) db.run`INSERT INTO sqlite_sequence (name, seq) VALUES (${name}, ${seq})`;
  }
}
