// Which workspaces a chat may use. A direct chat has them all, and a room those that the operator picked for it.

import { mainWorkspaceOf } from '../../../../shared/base/forks.ts';
import type { Workspace } from '../../../../shared/config/schema.ts';
import type { Gateway } from '../../kernel/context.ts';
import type { Place } from '../../kernel/outbox/place.ts';
import { saveRoomWorkspaces, workspaceSlugsOfRoom } from './store.ts';

declare module '../../kernel/context.ts' {
  interface Module {
    /** The room's workspaces have changed. Modules must end the room's work in any workspace that it has lost. */
    onRoomRebound?(gw: Gateway, room: Place, actor: string): void;
  }
}

/** Returns a test for a workspace with this name. It ignores case, because phone keyboards add capitals. */
const matchesName = (name: string | null | undefined) => (workspace: Workspace) =>
  workspace.slug.toLowerCase() === name?.toLowerCase();

export const findWorkspace = (gw: Gateway, slug: string | null | undefined) =>
  gw.config.workspaces.find(matchesName(slug));

export function workspacesOf(gw: Gateway, place: Place) {
  if (!place.chat.room) return gw.config.workspaces;
  const boundSlugs = workspaceSlugsOfRoom(gw, place);
  return gw.config.workspaces.filter(({ slug }) => boundSlugs.includes(slug));
}

export const slugsOf = (workspaces: Workspace[]) => workspaces.map(({ slug }) => slug);

/** Finds the slug of the chat's workspace that a user typed, as in `shop` or `@Shop`. */
export const findSlugByName = (gw: Gateway, place: Place, name: string) =>
  workspacesOf(gw, place).find(matchesName(name.replace(/^@/, '')))?.slug;

/** Whether the chat may use the workspace. For a fork, the answer is that of the workspace it was forked from. */
export const mayUse = (gw: Gateway, place: Place, workspace: string) =>
  !place.chat.room || slugsOf(workspacesOf(gw, place)).includes(mainWorkspaceOf(workspace));

export function bindRoom(gw: Gateway, room: Place, slugs: string[], actor: string) {
  saveRoomWorkspaces(gw, room, slugs);
  for (const module of gw.modules) module.onRoomRebound?.(gw, room, actor);
}
