// Which workspaces a chat may use. A direct chat has them all, and a room those that the operator picked for it.
import { mainOf } from '../../../shared/forks.ts';
import type { Gateway } from '../gateway.ts';
import type { Place } from '../outbox/outbox.ts';

export function workspacesOf(gw: Gateway, { channel, chat }: Place) {
  if (!chat.room) return gw.config.workspaces;
  const bound = gw.db.all<{ workspace: string }>`SELECT workspace FROM roomWorkspaces
    WHERE channel = ${channel} AND chat = ${chat.id}`;
  return gw.config.workspaces.filter(({ slug }) => bound.some(({ workspace }) => workspace === slug));
}

/** The slug that a typed name, with or without its `@`, stands for in this chat. */
export const findWorkspaceIn = (gw: Gateway, place: Place, name: string) =>
  workspacesOf(gw, place).find(({ slug }) => slug.toLowerCase() === name.replace(/^@/, '').toLowerCase())?.slug;

/** `workspace` may be a fork's key. */
export const mayUse = (gw: Gateway, place: Place, workspace: string) =>
  !place.chat.room || workspacesOf(gw, place).some(({ slug }) => slug === mainOf(workspace));

export function bindRoom(gw: Gateway, channel: string, chat: string, workspaces: string[]) {
  gw.db.run`DELETE FROM roomWorkspaces WHERE channel = ${channel} AND chat = ${chat}`;
  for (const workspace of workspaces)
    gw.db.run`INSERT INTO roomWorkspaces (channel, chat, workspace) VALUES (${channel}, ${chat}, ${workspace})`;
}

/** With one workspace there is nothing to pick. The binding is stored, so that it holds once a second one is added. */
export function bindRoomsToOnlyWorkspace(gw: Gateway) {
  const [only, second] = gw.config.workspaces;
  if (!only || second) return;
  for (const [channel, { allowChats }] of gw.access) {
    const confirmed = gw.db.all<{
      id: string;
    }>`SELECT id FROM chats WHERE channel = ${channel} AND pairedAt IS NOT NULL`;
    for (const chat of [...allowChats, ...confirmed.map(({ id }) => id)]) {
      const isBound = gw.db.get`SELECT 1 FROM roomWorkspaces WHERE channel = ${channel} AND chat = ${chat}`;
      if (!isBound) bindRoom(gw, channel, chat, [only.slug]);
    }
  }
}
