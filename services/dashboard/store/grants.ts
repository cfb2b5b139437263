// Reads the grants that /grants lists in the operator's chat, and who made a grant.
import type { Home } from '../../../shared/base/home.ts';
import type { Workspace } from '../../../shared/config/schema.ts';
import { detailOf } from '../../../shared/schema/chain.ts';
import { nameAndId } from '../../../shared/schema/delivery-texts.ts';
import { grantsInConfig, hasExpired, listGrants } from '../../../shared/schema/grants.ts';
import { readSandboxSetting } from '../../../shared/schema/sandbox-switch.ts';
import type { Store } from './open.ts';
import { isGatewayUp } from './services.ts';

export function currentGrants(store: Store, home: Home, workspaces: Workspace[], now: number) {
  const grants = listGrants(store.db, {
    stored: store.db.from('grants').all`ORDER BY rowid DESC`,
    inConfig: grantsInConfig(workspaces),
    sandboxed: workspaces.filter((workspace) => readSandboxSetting(store.db, workspace)).map(({ slug }) => slug),
  });
  // Timed grants end when the gateway starts again, so none is shown while it is down.
  const showsTimedGrants = isGatewayUp(home);
  return grants.filter((grant) => grant.term !== 'timed' || (showsTimedGrants && !hasExpired(grant, now)));
}

/** Names whoever made a grant, even one that has ended. Undefined for a grant in the config, which has no audit row. */
export function describeGrantor({ db }: Store, grantId: string) {
  const row = db.from('audit', ['actor', 'detail'])
    .get`INDEXED BY audit_grant WHERE event = 'trust.opened' AND json_valid(detail) AND detail ->> '$.trust' = ${grantId}`;
  return row && nameAndId(detailOf(row).person, row.actor);
}
