// A grant can end while an `allow` that it gave is still on its way to a joined machine, as when /lock is sent to a
// laptop that has just gone to sleep. That `allow` must not arrive.
import { hasExpired } from '../../../../../shared/schema/grants.ts';
import { notify } from '../../../core/conversations/messages.ts';
import { placeFor } from '../../../core/conversations/sessions.ts';
import { stopRun } from '../../../core/runs/end.ts';
import { findLiveRun } from '../../../core/runs/lookup.ts';
import type { Gateway } from '../../../kernel/context.ts';
import { runnerOn } from '../../../kernel/machines/routing.ts';
import { ordersThatNeverArrived } from '../../../kernel/outbox/orders.ts';
import { allGrants } from './store.ts';
import { grantTexts } from './texts.ts';

/** Takes back each such `allow` and stops its turn. A `decide` order's memo has the ids of the grants that it rests on. */
export function takeBackAllowsOfEndedGrants(gw: Gateway, machine: string, reachedOrders: string[]) {
  for (const { order, run: runId, memo, takeBack } of ordersThatNeverArrived(gw, runnerOn(machine), reachedOrders)) {
    if (order.type !== 'decide' || typeof memo !== 'string') continue;
    const idsInForce = allGrants(gw).flatMap((grant) =>
      grant.isSuspended || hasExpired(grant, Date.now()) ? [] : grant.id,
    );
    if (memo.split(' ').every((id) => idsInForce.includes(id))) continue;
    takeBack();
    const run = findLiveRun(gw, runId);
    if (!run) continue;
    notify(gw, placeFor(gw, run), grantTexts[gw.language].turnStopped);
    stopRun(gw, run, 'cancelled');
  }
}
