// Fires the timers that are due.

import { endTrust } from './approvals/trust.ts';
import { remind } from './approvals/waiting.ts';
import { attempt } from './attempt.ts';
import { expireChoice } from './choices/answer.ts';
import type { Gateway } from './gateway.ts';
import { releaseWaiting } from './intake/receive.ts';
import { reportUnheard } from './mcp/messages.ts';
import { askTiten, giveUpRecall } from './memory/ask.ts';
import { pruneMemory, wipeLog } from './memory/erase.ts';
import { runJobs } from './memory/jobs.ts';
import { keepObservation } from './memory/observe.ts';
import { forgetTask } from './runs/retry.ts';
import { fireSchedule } from './schedules/schedules.ts';
import { prune } from './store/prune.ts';
import { clearTimer, followClock, type TimerKind, wasSetBack } from './store/timers.ts';

/** setTimeout stands still while the machine sleeps, so the wall clock is read at least this often. */
const LONGEST_WAIT_MS = 30_000;
const RETRY_MS = 1000;

const handlers: Record<TimerKind, (gw: Gateway, subject: string) => void> = {
  inbox: releaseWaiting,
  choice: expireChoice,
  reminder: remind,
  trust: endTrust,
  retry: forgetTask,
  prune,
  ask: askTiten,
  recall: giveUpRecall,
  observe: keepObservation,
  titen: runJobs,
  memory: pruneMemory,
  wipe: wipeLog,
  schedule: fireSchedule,
  unheard: reportUnheard,
};

export function startClock(gw: Gateway) {
  let alarm: NodeJS.Timeout | undefined;
  const next = () =>
    gw.db.get<{ kind: TimerKind; subject: string; dueAt: number }>`SELECT * FROM timers ORDER BY dueAt, rowid LIMIT 1`;

  function arm(wait = wasSetBack() ? 0 : (next()?.dueAt ?? Infinity) - Date.now()) {
    clearTimeout(alarm);
    alarm = setTimeout(fire, Math.max(0, Math.min(wait, LONGEST_WAIT_MS)));
  }

  function fire() {
    const follow = () => followClock(gw);
    if (wasSetBack()) return attempt(gw, 'clock', follow, () => true) || arm(RETRY_MS);
    const timer = next();
    if (!timer || timer.dueAt > Date.now()) return arm();
    const clear = () => {
      clearTimer(gw, timer.kind, timer.subject);
      return true;
    };
    const work = () => {
      clear();
      handlers[timer.kind](gw, timer.subject);
      return true;
    };
    if (!attempt(gw, `timer ${timer.kind}`, work, clear)) arm(RETRY_MS);
  }

  gw.afterEveryCommit(arm);
}
