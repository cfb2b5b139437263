// A grant can end while an `allow` that it gave is still on its way to a joined machine, as when /lock is sent to a
// laptop that has just gone to sleep. That `allow` must not arrive.
import { hasExpired } from '../../../../../shared/schema/grants.ts';
import { stopRun } from '../../../core/runs/end.ts';
import { findLiveRun, subjectOf } from '../../../core/runs/lookup.ts';
import { updateRun } from '../../../core/runs/store.ts';
import { audit } from '../../../kernel/audit/audit.ts';
import type { Gateway } from '../../../kernel/context.ts';
import { runnerOn } from '../../../kernel/machines/routing.ts';
import { ordersThatNeverArrived } from '../../../kernel/outbox/orders.ts';
import { allGrants } from './store.ts';
import { grantTexts } from './texts.ts';

/** Takes back each such `allow` and stops its turn, which is offered Retry. A `decide` order's memo has the ids of the grants that it rests on. */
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
    audit(gw, 'request.takenBack', subjectOf(run), { request: order.id });
    updateRun(gw, run.id, { problem: grantTexts[gw.language].allowTakenBack });
    stopRun(gw, run, 'cancelled');
  }
}
