// Reads and writes two tables: `chats` has each chat's settings, and `sessions` each conversation with an agent.

import { newId } from '../../../../shared/base/ids.ts';
import type { Columns, Row } from '../../../../shared/schema/rows.ts';
import { closeSessionsOfFork } from '../../../../shared/schema/void.ts';
import type { Gateway } from '../../kernel/context.ts';
import type { Place } from '../../kernel/outbox/place.ts';
import { sqlOf } from '../../kernel/store/sql.ts';
import { DAY, HISTORY_MS } from '../../kernel/time.ts';

export type Session = Row<'sessions'>;

export const chatAt = (gw: Gateway, { channel, chat }: Place): Partial<Row<'chats'>> =>
  sqlOf(gw).from('chats').get`WHERE channel = ${channel} AND id = ${chat.id}` ?? {};

export const isChatHeld = (gw: Gateway, channel: string, id: string) =>
  sqlOf(gw).exists`SELECT 1 FROM chats WHERE channel = ${channel} AND id = ${id} AND held`;

export function updateChat(gw: Gateway, { channel, chat }: Place, changes: Columns<'chats'>) {
  const primaryKey = { channel, id: chat.id };
  if (!sqlOf(gw).update('chats', primaryKey, changes)) sqlOf(gw).insert('chats', { ...primaryKey, ...changes });
}

/** The ids of the rooms that the operator confirmed on a card. The most recently confirmed room comes first. */
export const confirmedRoomIds = (gw: Gateway, channel: string) =>
  sqlOf(gw).texts`SELECT id FROM chats WHERE channel = ${channel} AND pairedAt IS NOT NULL ORDER BY pairedAt DESC`;

export function moveChatRows(gw: Gateway, channel: string, oldChatId: string, newChatId: string) {
  sqlOf(gw).run`UPDATE OR IGNORE chats SET id = ${newChatId} WHERE channel = ${channel} AND id = ${oldChatId}`;
  sqlOf(gw).update('sessions', { channel, chat: oldChatId }, { chat: newChatId });
}

export const findSession = (gw: Gateway, id: string | null | undefined) =>
  sqlOf(gw).from('sessions').get`WHERE id = ${id}`;

/**
 * Returns the session, and throws if there is none. Use `findSession` unless a foreign key guarantees that it exists.
 */
export function sessionById(gw: Gateway, id: string) {
  const session = findSession(gw, id);
  if (!session) throw new Error(`session ${id} is missing`);
  return session;
}

export function updateSession(gw: Gateway, id: string, changes: Columns<'sessions'>) {
  sqlOf(gw).update('sessions', { id }, changes);
}

/**
 * Marks the session as the most recently used, and reopens it if it was closed. `usedAt` is set above every other
 * session's, so the order holds even if the clock went back.
 */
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

/**
 * Finds the most recently used session, open or closed, in the place's thread. If the place has no thread, only
 * sessions without a thread count.
 */
export const latestSessionIn = (gw: Gateway, { channel, chat, thread }: Place, workspace?: string) =>
  sqlOf(gw).from('sessions').get`WHERE channel = ${channel} AND chat = ${chat.id} AND thread IS ${thread}
    AND workspace = coalesce(${workspace}, workspace) AND NOT isSide ORDER BY usedAt DESC LIMIT 1`;

/** The chat's open sessions, latest first. */
export const openSessionsIn = (gw: Gateway, { channel, chat }: Place, limit: number) =>
  sqlOf(gw).from('sessions').all`WHERE channel = ${channel} AND chat = ${chat.id} AND closedAt IS NULL
    AND NOT isSide ORDER BY usedAt DESC LIMIT ${limit}`;

/** The open sessions of all chats, latest first. */
export const latestOpenSessions = (gw: Gateway, limit: number) =>
  sqlOf(gw).from('sessions').all`INDEXED BY sessions_recent WHERE closedAt IS NULL AND NOT isSide
    ORDER BY usedAt DESC LIMIT ${limit}`;

export const lastUsedSession = (gw: Gateway) => sqlOf(gw).from('sessions').get`ORDER BY usedAt DESC LIMIT 1`;

export const lastOpenSessionOf = (gw: Gateway, workspace: string) =>
  sqlOf(gw).from('sessions').get`INDEXED BY sessions_recent WHERE workspace = ${workspace} AND closedAt IS NULL
    AND NOT isSide ORDER BY usedAt DESC LIMIT 1`;

/** The latest session in which this agent has reported its commands, models and modes. */
export const latestSessionWithAgentInfo = (gw: Gateway, workspace: string, agent: string) =>
  sqlOf(gw).from('sessions').get`WHERE workspace = ${workspace} AND agentSessionOf = ${agent} AND info != '{}'
    ORDER BY usedAt DESC LIMIT 1`;

/** Finds the Caraka session that is linked to `agentSession`, the agent's own id for a session. */
export const findSessionByAgentSession = (gw: Gateway, workspace: string, agent: string, agentSession: string) =>
  sqlOf(gw).from('sessions')
    .get`WHERE workspace = ${workspace} AND agentSessionOf = ${agent} AND agentSession = ${agentSession}`;

export const sessionStateOf = (gw: Gateway, id: string) =>
  sqlOf(gw).from('sessionStates').get`WHERE id = ${id}`?.state ?? 'idle';

/** Unlinks a thread from the sessions that use it. Returns the number of sessions that were unlinked. */
export const detachThread = (gw: Gateway, { channel, chat, thread }: Place) =>
  sqlOf(gw).update('sessions', { channel, chat: chat.id, thread }, { thread: null, ownThread: false });

/**
 * Closes a fork's sessions, and switches the chats that had picked the fork back to its main workspace. A session's
 * last-used time is lowered to `usedAt` if it is later.
 */
export function closeForkSessions(gw: Gateway, forkKey: string, usedAt = Date.now()) {
  closeSessionsOfFork(sqlOf(gw), forkKey, usedAt);
}

/**
 * Deletes sessions that were closed long ago. Sessions unused for a year go too, since people rarely close them. The
 * sessions of an open fork are never deleted.
 */
export function pruneSessions(gw: Gateway) {
  const now = Date.now();
  sqlOf(gw).run`DELETE FROM sessions WHERE (closedAt < ${now - HISTORY_MS} OR usedAt < ${now - 365 * DAY})
    AND NOT instr(workspace, '+') AND NOT EXISTS (SELECT 1 FROM runs WHERE session = sessions.id)`;
}
