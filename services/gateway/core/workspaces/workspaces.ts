// Which workspaces someone may use in a chat: those that they may see and, in a room, that were picked for the room.

import { mainWorkspaceOf } from '../../../../shared/base/forks.ts';
import { may } from '../../../../shared/config/rights.ts';
import type { Workspace } from '../../../../shared/config/schema.ts';
import type { Gateway } from '../../kernel/context.ts';
import type { Place } from '../../kernel/outbox/place.ts';
import { type Asker, personOf } from '../people/access.ts';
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

/** Returns a test of whether the asker may use a workspace. A room with no sender may use what a viewer could there. */
function usableBy(gw: Gateway, asker: Asker) {
  const { chat, sender } = asker;
  const person = chat.room && !sender ? ({ role: 'viewer' } as const) : personOf(gw, asker);
  const roomWorkspaces = chat.room ? workspaceSlugsOfRoom(gw, asker) : undefined;
  return (workspace: string) => may(person, 'read', { workspace, roomWorkspaces });
}

export function workspacesOf(gw: Gateway, asker: Asker) {
  const isUsable = usableBy(gw, asker);
  return gw.config.workspaces.filter(({ slug }) => isUsable(slug));
}

export const slugsOf = (workspaces: Workspace[]) => workspaces.map(({ slug }) => slug);

/** Finds the slug of the chat's workspace that a user typed, as in `shop` or `@Shop`. */
export const findSlugByName = (gw: Gateway, asker: Asker, name: string) =>
  workspacesOf(gw, asker).find(matchesName(name.replace(/^@/, '')))?.slug;

/** Whether the asker may use the workspace. For a fork, the answer is that of the workspace it was forked from. */
export function mayUse(gw: Gateway, asker: Asker, workspace: string) {
  const slug = mainWorkspaceOf(workspace);
  return usableBy(gw, asker)(slug) && (!asker.chat.room || Boolean(findWorkspace(gw, slug)));
}

export function bindRoom(gw: Gateway, room: Place, slugs: string[], actor: string) {
  saveRoomWorkspaces(gw, room, slugs);
  for (const module of gw.modules) module.onRoomRebound?.(gw, room, actor);
}
