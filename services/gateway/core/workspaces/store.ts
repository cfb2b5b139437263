// Reads and writes four tables: `roomWorkspaces` has the workspaces that each room may use, `caught` has the agents
// that set off the tripwire, `locks` has the locked workspaces, and `sandboxSwitches` has the sandboxes that were
// turned on or off in the chat.

import { mainWorkspaceOf } from '../../../../shared/base/forks.ts';
import type { Workspace } from '../../../../shared/config/schema.ts';
import type { NewRow } from '../../../../shared/schema/rows.ts';
import { readSandboxSetting } from '../../../../shared/schema/sandbox-switch.ts';
import type { Gateway } from '../../kernel/context.ts';
import type { Place } from '../../kernel/outbox/place.ts';
import { sqlOf } from '../../kernel/store/sql.ts';

export const workspaceSlugsOfRoom = (gw: Gateway, { channel, chat }: Place) =>
  sqlOf(gw).texts`SELECT workspace FROM roomWorkspaces WHERE channel = ${channel} AND chat = ${chat.id}`;

export function saveRoomWorkspaces(gw: Gateway, { channel, chat }: Place, slugs: string[]) {
  const sql = sqlOf(gw);
  sql.run`DELETE FROM roomWorkspaces WHERE channel = ${channel} AND chat = ${chat.id}`;
  for (const workspace of slugs) sql.insert('roomWorkspaces', { channel, chat: chat.id, workspace });
}

/** Whether the agent has changed that workspace, or a fork of it, without approval. */
export const hasTripped = (gw: Gateway, workspace: string, agent: string) =>
  sqlOf(gw).exists`SELECT 1 FROM caught WHERE workspace = ${mainWorkspaceOf(workspace)} AND agent = ${agent}`;

export function markTripped(gw: Gateway, workspace: string, agent: string) {
  sqlOf(gw).insert('caught', { workspace: mainWorkspaceOf(workspace), agent }, 'IGNORE');
}

export function clearTripped(gw: Gateway, workspace: string, agent: string | null) {
  sqlOf(gw).run`DELETE FROM caught WHERE workspace = ${mainWorkspaceOf(workspace)} AND agent = ${agent}`;
}

/** Whether `/lock` has suspended the workspace's lasting grants. */
export const isLocked = (gw: Gateway, slug: string) => sqlOf(gw).exists`SELECT 1 FROM locks WHERE workspace = ${slug}`;

export function insertLock(gw: Gateway, workspace: string) {
  sqlOf(gw).insert('locks', { workspace });
}

export function deleteLock(gw: Gateway, slug: string) {
  sqlOf(gw).run`DELETE FROM locks WHERE workspace = ${slug}`;
}

export const allSandboxSwitches = (gw: Gateway) => sqlOf(gw).from('sandboxSwitches').all``;

export const storedSandboxSetting = (gw: Gateway, workspace: Workspace) => readSandboxSetting(sqlOf(gw), workspace);

export function saveSandboxSwitch(gw: Gateway, row: NewRow<'sandboxSwitches'>) {
  sqlOf(gw).insert('sandboxSwitches', row, 'REPLACE');
}

export function deleteSandboxSwitch(gw: Gateway, slug: string) {
  sqlOf(gw).run`DELETE FROM sandboxSwitches WHERE workspace = ${slug}`;
}
