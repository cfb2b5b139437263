// What is remembered about a chat.
import { intakeTexts } from '../../../shared/texts/intake.ts';
import type { FactOf, Reply } from '../../../shared/wire/frames.ts';
import { audit } from '../audit/audit.ts';
import type { Gateway } from '../gateway.ts';
import { notify, type Place } from '../outbox/outbox.ts';

interface ChatRow {
  workspace: string | null;
  pairedAt: number | null;
  title: string | null;
  linear: number;
  held: number;
}

export const chatAt = (gw: Gateway, { channel, chat }: Place): Partial<ChatRow> =>
  gw.db.get<ChatRow>`SELECT * FROM chats WHERE channel = ${channel} AND id = ${chat.id}` ?? {};

export function stickTo(gw: Gateway, { channel, chat }: Place, workspace: string) {
  gw.db.run`INSERT INTO chats (channel, id, workspace) VALUES (${channel}, ${chat.id}, ${workspace})
    ON CONFLICT DO UPDATE SET workspace = excluded.workspace`;
}

export function setLinear(gw: Gateway, { channel, chat }: Place, linear: boolean) {
  gw.db
    .run`INSERT INTO chats (channel, id, linear) VALUES (${channel}, ${chat.id}, ${linear}) ON CONFLICT DO UPDATE SET linear = excluded.linear`;
}

export function holdChat(gw: Gateway, channel: string, chat: string, held: boolean) {
  gw.db.run`INSERT INTO chats (channel, id, held) VALUES (${channel}, ${chat}, ${held})
    ON CONFLICT DO UPDATE SET held = excluded.held WHERE held != excluded.held`;
}

export function nameRoom(gw: Gateway, { channel, chat }: Place, title: string) {
  gw.db.run`INSERT INTO chats (channel, id, title) VALUES (${channel}, ${chat.id}, ${title})
    ON CONFLICT DO UPDATE SET title = excluded.title`;
}

export function pairRoom(gw: Gateway, { channel, chat }: Place) {
  gw.db.run`INSERT INTO chats (channel, id, pairedAt) VALUES (${channel}, ${chat.id}, ${Date.now()})
    ON CONFLICT DO UPDATE SET pairedAt = excluded.pairedAt`;
}

/** A room got a new id. One that the config restricts by its old id is not served until the config follows. */
export function moveChat(gw: Gateway, { from, to }: FactOf<'chat.moved'>, channel: string) {
  const access = gw.access.get(channel);
  const place = { channel, chat: { id: to, room: true } };
  const served = access?.allowChats.includes(from) || chatAt(gw, { channel, chat: { id: from, room: true } }).pairedAt;
  if (!served) return;
  audit(gw, 'chat.moved', { actor: channel }, { from, to });
  gw.db.run`INSERT OR IGNORE INTO roomWorkspaces (channel, chat, workspace)
    SELECT channel, ${to}, workspace FROM roomWorkspaces WHERE channel = ${channel} AND chat = ${from}`;
  if (access?.modes[from] === 'read-only' && !access.modes[to]) {
    return notify(gw, place, intakeTexts[gw.language].roomMoved(from, to));
  }
  gw.db.run`UPDATE OR IGNORE chats SET id = ${to} WHERE channel = ${channel} AND id = ${from}`;
  gw.db.run`UPDATE sessions SET chat = ${to} WHERE channel = ${channel} AND chat = ${from}`;
  gw.db.run`UPDATE memories SET chat = ${to} WHERE channel = ${channel} AND chat = ${from}`;
  gw.db.run`UPDATE schedules SET chat = ${to} WHERE channel = ${channel} AND chat = ${from}`;
  pairRoom(gw, place);
}

/** How many tasks and messages the chat is still owed. */
export const backlogOf = (gw: Gateway, { chat }: FactOf<'backlog'>, channel: string): Reply => ({
  count: gw.db.count`SELECT (SELECT count(*) FROM inbox WHERE channel = ${channel} AND chat = ${chat})
    + (SELECT count(*) FROM outbox WHERE message IS NULL AND chat = ${chat})
    + (SELECT count(*) FROM runs INDEXED BY runs_open CROSS JOIN sessions ON sessions.id = session
      WHERE endedAt IS NULL AND NOT held AND channel = ${channel} AND chat = ${chat})`,
});
