// A session is one conversation with an agent: a thread, or a stretch of a chat that has none.

import { newId } from '../../../shared/ids.ts';
import { withoutCardMark } from '../../../shared/markdown/mark.ts';
import { md, paragraphs, shorten } from '../../../shared/markdown/write.ts';
import type { Address } from '../../../shared/wire/channel.ts';
import type { Gateway } from '../gateway.ts';
import { mayUse } from '../intake/bindings.ts';
import { type Place, placeIn } from '../outbox/outbox.ts';

export interface Session {
  id: string;
  channel: string;
  chat: string;
  room: number;
  sender: string;
  thread: string | null;
  ownThread: number;
  threadName: string | null;
  workspace: string;
  title: string;
  agent: string | null;
  model: string | null;
  mode: string | null;
  agentSession: string | null;
  agentSessionOf: string | null;
  info: string;
  atDesk: number;
  usedAt: number;
  closedAt: number | null;
}

const TITLE_CHARS = 40;

export const titleFrom = (gw: Gateway, text: string) =>
  shorten(withoutCardMark(gw.scrub(text.slice(0, 4096))), TITLE_CHARS);

export const findSession = (gw: Gateway, id: string | null | undefined) =>
  gw.db.get<Session>`SELECT * FROM sessions WHERE id = ${id}`;

/** For an id that a foreign key vouches for. */
export const sessionById = (gw: Gateway, id: string) => findSession(gw, id) as Session;

export function insertSession(
  gw: Gateway,
  place: Place,
  fields: Pick<Session, 'sender' | 'workspace' | 'title'> & { ownThread: boolean },
) {
  const id = newId();
  const now = Date.now();
  gw.db
    .run`INSERT INTO sessions (id, channel, chat, room, sender, thread, ownThread, workspace, title, createdAt, usedAt)
    VALUES (${id}, ${place.channel}, ${place.chat.id}, ${place.chat.room}, ${fields.sender}, ${place.thread},
      ${fields.ownThread}, ${fields.workspace}, ${fields.title}, ${now}, ${now})`;
  touchSession(gw, id);
  return sessionById(gw, id);
}

/** Makes it the latest session, even if the clock stands still or goes back. */
export function touchSession(gw: Gateway, id: string) {
  gw.db
    .run`UPDATE sessions SET closedAt = NULL, atDesk = 0, usedAt = max(${Date.now()}, (SELECT max(usedAt) + 1 FROM sessions)) WHERE id = ${id}`;
}

/** The latest session in exactly this thread, or in no thread. It may be closed. */
export const latestSessionIn = (gw: Gateway, { channel, chat, thread }: Place, workspace?: string) =>
  gw.db.get<Session>`SELECT * FROM sessions WHERE channel = ${channel} AND chat = ${chat.id} AND thread IS ${thread}
    AND workspace = coalesce(${workspace}, workspace) ORDER BY usedAt DESC LIMIT 1`;

/** Latest first. A chat sees only its own, in the workspaces that it may use. */
export const openSessionsOf = (gw: Gateway, place: Place, most: number) =>
  gw.db
    .all<Session>`SELECT * FROM sessions WHERE channel = ${place.channel} AND chat = ${place.chat.id} AND closedAt IS NULL
    ORDER BY usedAt DESC LIMIT ${most}`.filter(({ workspace }) => mayUse(gw, place, workspace));

export const placeOf = (session: Session): Place => ({ ...placeIn(session), session: session.id });

/** Where the messages of a run or a fork go. */
export const placeFor = (gw: Gateway, { session }: { session: string }) => placeOf(sessionById(gw, session));

export const labelOf = ({ workspace, title }: Session) =>
  title ? md`**${workspace}** · ${title}` : md`**${workspace}**`;

/** Outside a thread, a header says which session speaks. */
export function locate(session: Session, text: string): { to: Address; text: string } {
  const { chat, thread } = placeOf(session);
  return { to: { chat, thread }, text: thread || !text ? text : paragraphs(labelOf(session), text) };
}
