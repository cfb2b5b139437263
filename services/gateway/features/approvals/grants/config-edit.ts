import { lostWorkspaces } from '../../../../../shared/config/changes.ts';
import type { Config } from '../../../../../shared/config/schema.ts';
import type { Grant } from '../../../../../shared/schema/grants.ts';
import { isLasting } from '../../../../../shared/schema/grants.ts';
import { isAllowed } from '../../../core/people/access.ts';
import type { Gateway } from '../../../kernel/context.ts';
import { endGrants, scheduleReviewsIn, syncGrantsWithConfig } from './lifecycle.ts';
import { allGrants } from './store.ts';

/** Ends the grants of the people and workspaces that an edit of the config removed, and applies its new grants. */
export function endGrantsLostToEdit(gw: Gateway, before: Config) {
  const lostSlugs = lostWorkspaces(before, gw.config);
  const isLost = ({ workspace, channel, sender }: Grant) =>
    lostSlugs.includes(workspace) || Boolean(channel && sender && !isAllowed(gw, channel, sender));
  const lostGrants = allGrants(gw).filter((grant) => !isLasting(grant) && grant.scope !== 'sandbox' && isLost(grant));
  endGrants(gw, lostGrants, 'ended', 'config');
  syncGrantsWithConfig(gw);
  for (const { slug } of gw.config.workspaces) scheduleReviewsIn(gw, slug);
}
