// The people module: tells the other modules when anyone's rights have changed, also while the gateway was stopped.
import { sha256 } from '../../../../shared/base/ids.ts';
import type { Gateway, Module } from '../../kernel/context.ts';
import { readSetting, writeSetting } from '../../kernel/store/store.ts';
import { transactAfterCommit } from '../../kernel/transactions/transactions.ts';

declare module '../../kernel/context.ts' {
  interface Module {
    /**
     * The config's people, the approvals that a workspace needs, or an account's safety number have changed. Modules must
     * end whatever is no longer allowed. Called on the modules in reverse order (features first).
     */
    onRightsChanged?(gw: Gateway): void;
  }
}

/** The setting that holds a hash of the rights that the modules were last told of. */
const RIGHTS_SETTING = 'rights';

export function announceChangedRights(gw: Gateway) {
  for (const module of gw.modules.toReversed()) module.onRightsChanged?.(gw);
}

function followConfiguredRights(gw: Gateway) {
  const secondApprovals = gw.config.workspaces.flatMap(({ slug, secondApproval }) =>
    secondApproval ? { slug, secondApproval } : [],
  );
  const modes = [...gw.access.values()].map((access) => access.modes);
  const digest = sha256(JSON.stringify([gw.people.all, secondApprovals, modes]));
  const lastDigest = readSetting(gw, RIGHTS_SETTING);
  if (digest === lastDigest) return;
  // At a first start with only `allowFrom`, there is no change to announce.
  if (!lastDigest && !secondApprovals.length && !gw.config.people) return writeSetting(gw, RIGHTS_SETTING, digest);
  transactAfterCommit(gw, 'rights', () => {
    writeSetting(gw, RIGHTS_SETTING, digest);
    announceChangedRights(gw);
  });
}

export const people: Module = { onStart: followConfiguredRights, onConfigChanged: followConfiguredRights };
