// The `chats` table has what is remembered about a chat, and `sessions` each conversation with an agent.

import { mainWorkspaceOf } from '../../../../shared/base/forks.ts';
import { newId } from '../../../../shared/base/ids.ts';
import type { Columns, Row } from '../../../../shared/schema/rows.ts';
import type { Gateway } from '../../kernel/context.ts';
import type { Place } from '../../kernel/outbox/place.ts';
import { sqlOf } from '../../kernel/store/sql.ts';
import { DAY, HISTORY_MS } from '../../kernel/time.ts';

export type Session = Row<'sessions'>;

export const chatAt = (gw: Gateway, { channel, chat }: Place): Partial<Row<'chats'>> =>
  sqlOf(gw).from('chats').get`WHERE channel = ${channel} AND id = ${chat.id}` ?? {};

export function updateChat(gw: Gateway, { channel, chat }: Place, changes: Columns<'chats'>) {
  const key = { channel, id: chat.id };
  if (!sqlOf(gw).update('chats', key, changes)) sqlOf(gw).insert('chats', { ...key, ...changes });
}

/** The rooms that the operator confirmed on a card, latest first. */
export const confirmedRoomsOn = (gw: Gateway, channel: string) =>
  sqlOf(gw).texts`SELECT id FROM chats WHERE channel = ${channel} AND pairedAt IS NOT NULL ORDER BY pairedAt DESC`;

export function moveChatRows(gw: Gateway, channel: string, from: string, to: string) {
  sqlOf(gw).run`UPDATE OR IGNORE chats SET id = ${to} WHERE channel = ${channel} AND id = ${from}`;
  sqlOf(gw).update('sessions', { channel, chat: from }, { chat: to });
}

export const findSession = (gw: Gateway, id: string | null | undefined) =>
  sqlOf(gw).from('sessions').get`WHERE id = ${id}`;

/** Throws if the session is missing, so use it only for an id that a foreign key guarantees. */
export function sessionById(gw: Gateway, id: string) {
  const session = findSession(gw, id);
  if (!session) throw new Error(`session ${id} is missing`);
  return session;
}

export function updateSession(gw: Gateway, id: string, changes: Columns<'sessions'>) {
  sqlOf(gw).update('sessions', { id }, changes);
}

/** Reopens the session if it was closed, and makes it the latest used, even if the clock has stopped or gone back. */
export function touchSession(gw: Gateway, id: string) {
  sqlOf(gw).run`UPDATE sessions
    SET closedAt = NULL, atDesk = 0, usedAt = max(${Date.now()}, (SELECT max(usedAt) + 1 FROM sessions)) WHERE id = ${id}`;
}

export function insertSession(
  gw: Gateway,
  { channel, chat, thread }: Place,
  { sender, workspace, title, ownThread }: Pick<Session, 'sender' | 'workspace' | 'title'> & { ownThread: boolean },
) {
  const id = newId();
  const timestamps = { createdAt: Date.now(), usedAt: Date.now() };
  const placeColumns = { channel, chat: chat.id, room: chat.room, thread };
  sqlOf(gw).insert('sessions', { id, ...placeColumns, sender, workspace, title, ownThread, ...timestamps });
  touchSession(gw, id);
  return sessionById(gw, id);
}

/** The latest session in exactly this thread, or in no thread. It may be closed. */
export const latestSessionIn = (gw: Gateway, { channel, chat, thread }: Place, workspace?: string) =>
  sqlOf(gw).from('sessions').get`WHERE channel = ${channel} AND chat = ${chat.id} AND thread IS ${thread}
    AND workspace = coalesce(${workspace}, workspace) ORDER BY usedAt DESC LIMIT 1`;

/** The chat's open sessions, latest first. */
export const openSessionsIn = (gw: Gateway, { channel, chat }: Place, limit: number) =>
  sqlOf(gw).from('sessions').all`WHERE channel = ${channel} AND chat = ${chat.id} AND closedAt IS NULL
    ORDER BY usedAt DESC LIMIT ${limit}`;

export const lastUsedSession = (gw: Gateway) => sqlOf(gw).from('sessions').get`ORDER BY usedAt DESC LIMIT 1`;

export const lastOpenSessionOf = (gw: Gateway, workspace: string) =>
  sqlOf(gw).from('sessions').get`INDEXED BY sessions_used WHERE workspace = ${workspace} AND closedAt IS NULL
    ORDER BY usedAt DESC LIMIT 1`;

/** The latest session in which this agent has reported its commands, models and modes. */
export const lastReportingSession = (gw: Gateway, workspace: string, agent: string) =>
  sqlOf(gw).from('sessions').get`WHERE workspace = ${workspace} AND agentSessionOf = ${agent} AND info != '{}'
    ORDER BY usedAt DESC LIMIT 1`;

/** Finds the Caraka session that is linked to `agentSession`, the agent's own id for a session. */
export const sessionLinkedTo = (gw: Gateway, workspace: string, agent: string, agentSession: string) =>
  sqlOf(gw).from('sessions')
    .get`WHERE workspace = ${workspace} AND agentSessionOf = ${agent} AND agentSession = ${agentSession}`;

/**
 * The keys of the workspace's open forks. A fork's key starts with `<slug>+`. The range ends at `<slug>,` because `,`
 * follows `+` in ASCII.
 */
export const forkKeysOf = (gw: Gateway, slug: string) =>
  sqlOf(gw)
    .texts`SELECT DISTINCT workspace FROM sessions WHERE workspace > ${slug} || '+' AND workspace < ${slug} || ','`;

export const sessionStateOf = (gw: Gateway, id: string) =>
  sqlOf(gw).from('sessionStates').get`WHERE id = ${id}`?.state ?? 'idle';

/** Unlinks a thread from its sessions, and returns how many there were. */
export const detachThread = (gw: Gateway, { channel, chat, thread }: Place) =>
  sqlOf(gw).update('sessions', { channel, chat: chat.id, thread }, { thread: null, ownThread: false });

/**
 * Closes a fork's sessions and points their chats at its main workspace. The sessions' last use is capped at `usedAt`.
 */
export function returnFromFork(gw: Gateway, key: string, usedAt = Date.now()) {
  const sql = sqlOf(gw);
  sql.update('chats', { workspace: key }, { workspace: mainWorkspaceOf(key) });
  sql.run`UPDATE sessions SET workspace = ${mainWorkspaceOf(key)}, agentSession = NULL, closedAt = ${Date.now()},
    usedAt = min(usedAt, ${usedAt}) WHERE workspace = ${key}`;
}

/**
 * Deletes old closed sessions, and those unused for a year, since people rarely close threads. Open forks keep theirs.
 */
export function pruneSessions(gw: Gateway) {
  const now = Date.now();
  sqlOf(gw).run`DELETE FROM sessions WHERE (closedAt < ${now - HISTORY_MS} OR usedAt < ${now - 365 * DAY})
    AND NOT instr(workspace, '+') AND NOT EXISTS (SELECT 1 FROM runs WHERE session = sessions.id)`;
}
