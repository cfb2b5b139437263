// An order that never reached its machine may be outdated when the machine returns. Taking such orders back lets a /stop
// or a /lock from the meantime come first.
import { paragraphs } from '../../../../shared/markdown/write.ts';
import { announceAgentContextLost } from '../../core/conversations/agent.ts';
import { showSessionState } from '../../core/conversations/threads.ts';
import { isRunning } from '../../core/runs/lookup.ts';
import { queueInstead } from '../../core/runs/steer.ts';
import { findRun, type Run, saveTask, setRunState, taskOf, updateRun } from '../../core/runs/store.ts';
import type { Gateway } from '../../kernel/context.ts';
import { runnerOn } from '../../kernel/machines/routing.ts';
import { ordersThatNeverArrived } from '../../kernel/outbox/orders.ts';
import { STALE_AFTER_MS } from '../../kernel/time.ts';

/** The run then starts afresh, under the grants that hold by then. */
function queueAgain(gw: Gateway, run: Run) {
  setRunState(gw, run.id, 'queued', { startedAt: null });
  announceAgentContextLost(gw, run.session);
  showSessionState(gw, run.session);
}

type LateOrder = ReturnType<typeof ordersThatNeverArrived>[number];

/** A steer's words are kept unless its run was stopped. */
function takeBackSteer(gw: Gateway, run: Run, text: string, { takeBack, createdAt, memo: author }: LateOrder) {
  if (run.stopping) return takeBack();
  if (run.state === 'queued') {
    const task = taskOf(gw, run);
    saveTask(gw, run.id, { ...task, prompt: paragraphs(task.prompt, text) });
    takeBack();
  } else if (Date.now() - createdAt > STALE_AFTER_MS) {
    // The turn has probably ended since, and the words would start a task. One as old as they are is confirmed first.
    const id = queueInstead(gw, run, text, author);
    if (id) updateRun(gw, id, { createdAt });
    takeBack();
  }
}

export function takeBackLateOrders(gw: Gateway, machine: string, reachedOrders: string[]) {
  for (const lateOrder of ordersThatNeverArrived(gw, runnerOn(machine), reachedOrders)) {
    const { order, takeBack } = lateOrder;
    const run = findRun(gw, 'run' in order ? order.run : lateOrder.run);
    if (!run) continue;
    const isLive = isRunning(run) && !run.stopping;
    if (order.type === 'steer') takeBackSteer(gw, run, order.text, lateOrder);
    else if (order.type === 'start' || (!isLive && (order.type === 'decide' || order.type === 'answer'))) takeBack();
    if (order.type === 'start' && isLive) queueAgain(gw, run);
  }
}
