// Answers every question of rights. The function is pure: it reads no config, clock or database.

export const ROLES = ['operator', 'member', 'guest', 'viewer'] as const;
export type Role = (typeof ROLES)[number];

/** The roles that may take each action. */
const ROLES_BY_ACTION = {
  /** See a workspace, and send it tasks that only read. */
  read: ['operator', 'member', 'guest', 'viewer'],
  /** Send tasks that may change things, once their requests are allowed. */
  change: ['operator', 'member', 'guest'],
  /** Allow a request, and have grants allow it. */
  approve: ['operator', 'member'],
  /** Set a workspace's rules, and act on other people's work in it. */
  operate: ['operator'],
  /** Change what concerns every workspace: people, groups, the config and the budget. */
  administer: ['operator'],
} satisfies Record<string, Role[]>;

export type Action = keyof typeof ROLES_BY_ACTION;

/** The part of a person that their rights depend on. Without `workspaces`, they are not limited to any. */
export interface Standing {
  role: Role;
  workspaces?: string[];
}

export interface Where {
  /** The slug of the workspace that the action concerns. Without it, the question is only about the person's role. */
  workspace?: string;
  /** In a room, the slugs of the workspaces that the room may use. */
  roomWorkspaces?: string[];
  /** Whether the channel's `modes` mark the room, or the person's id, as read-only. */
  isReadOnly?: boolean;
  /** Whether the account's safety number has changed and is not confirmed yet, so that anyone may be behind it. */
  isUnconfirmed?: boolean;
}

/** Whether the person may take the action there. A stranger, given as undefined, may do nothing. */
export function may(person: Standing | undefined, action: Action, where: Where = {}) {
  const { workspace, roomWorkspaces, isReadOnly, isUnconfirmed } = where;
  if (!person || isUnconfirmed || !ROLES_BY_ACTION[action].some((role) => role === person.role)) return false;
  if (action === 'administer' && person.workspaces) return false;
  if (isReadOnly && (action === 'change' || action === 'approve')) return false;
  return (
    workspace === undefined || [person.workspaces, roomWorkspaces].every((slugs) => slugs?.includes(workspace) ?? true)
  );
}
