// An order that never reached its machine may be outdated when the machine returns. Taking such orders back lets a /stop
// or a /lock from the meantime come first.
import { announceAgentContextLost } from '../../core/conversations/agent.ts';
import { showSessionState } from '../../core/conversations/threads.ts';
import { findLiveRun } from '../../core/runs/lookup.ts';
import { type Run, setRunState } from '../../core/runs/store.ts';
import type { Gateway } from '../../kernel/context.ts';
import { runnerOn } from '../../kernel/machines/routing.ts';
import { ordersThatNeverArrived } from '../../kernel/outbox/orders.ts';

/** The run then starts afresh, under the grants that hold by then. */
function queueAgain(gw: Gateway, run: Run) {
  setRunState(gw, run.id, 'queued', { startedAt: null });
  announceAgentContextLost(gw, run.session);
  showSessionState(gw, run.session);
}

export function takeBackLateOrders(gw: Gateway, machine: string, reachedOrders: string[]) {
  for (const { order, run: runId, takeBack } of ordersThatNeverArrived(gw, runnerOn(machine), reachedOrders)) {
    const liveRun = findLiveRun(gw, 'run' in order ? order.run : runId);
    const feedsTurn = order.type === 'steer' || (runId && (order.type === 'decide' || order.type === 'answer'));
    if (order.type === 'start' || (feedsTurn && !liveRun)) takeBack();
    if (order.type === 'start' && liveRun) queueAgain(gw, liveRun);
  }
}
