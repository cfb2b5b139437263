// Finds out where one tap is not enough: in a workspace with `secondApproval`, and for a person with `confirmOn`.
import { mainWorkspaceOf } from '../../../../shared/base/forks.ts';
import type { Person } from '../../../../shared/config/people.ts';
import type { Gateway } from '../../kernel/context.ts';

/**
 * The people on a workspace's `secondApproval` list, or undefined if it has none. Without `workspace`, the people on
 * any workspace's list, since a decision that concerns no single workspace could get round each of them.
 */
export function secondApproversOf(gw: Gateway, workspace?: string) {
  const names = gw.config.workspaces.flatMap(({ slug, secondApproval = [] }) =>
    !workspace || slug === mainWorkspaceOf(workspace) ? secondApproval : [],
  );
  return names.length ? gw.people.all.filter(({ name }) => names.includes(name)) : undefined;
}

/** Whether this person's high-stakes decisions in the workspace need a second tap, by them or by someone else. */
export const needsSecondTap = (gw: Gateway, person: Person | undefined, workspace?: string) =>
  Boolean(person?.confirmOn || secondApproversOf(gw, workspace));
