import { mainWorkspaceOf } from '../../../../../shared/base/forks.ts';
import { lostWorkspaces } from '../../../../../shared/config/changes.ts';
import type { Config } from '../../../../../shared/config/schema.ts';
import { isLasting } from '../../../../../shared/schema/grants.ts';
import { runningRuns } from '../../../core/runs/store.ts';
import { findWorkspace } from '../../../core/workspaces/workspaces.ts';
import type { Gateway } from '../../../kernel/context.ts';
import { endGrants, scheduleReview, syncGrantsWithConfig } from './lifecycle.ts';
import { allGrants } from './store.ts';

/** Ends the grants of the workspaces that an edit of the config removed, and applies its new grants. */
export function endGrantsLostToEdit(gw: Gateway, before: Config) {
  const lostSlugs = lostWorkspaces(before, gw.config);

  const lostGrants = allGrants(gw).filter(
    (grant) => !isLasting(grant) && grant.scope !== 'sandbox' && lostSlugs.includes(grant.workspace),
  );
  endGrants(gw, lostGrants, 'ended', 'config');
  syncGrantsWithConfig(gw);
  for (const run of runningRuns(gw)) if (findWorkspace(gw, mainWorkspaceOf(run.workspace))) scheduleReview(gw, run.id);
}
