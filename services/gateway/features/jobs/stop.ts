// A session's jobs are stopped together, by closing the session in its agent. The conversation is resumed with the next
// message.

import { mainWorkspaceOf } from '../../../../shared/base/forks.ts';
import type { Action } from '../../../../shared/config/rights.ts';
import { may } from '../../../../shared/config/rights.ts';
import { sessionById } from '../../core/conversations/store.ts';
import { showSessionState } from '../../core/conversations/threads.ts';
import { findPerson } from '../../core/people/access.ts';
import type { Run } from '../../core/runs/store.ts';
import { runningRuns, startedTasksOf } from '../../core/runs/store.ts';
import { audit } from '../../kernel/audit/audit.ts';
import type { Gateway } from '../../kernel/context.ts';
import { machineOf } from '../../kernel/machines/routing.ts';
import { orderRunner } from '../../kernel/outbox/orders.ts';
import type { SessionJobs } from './store.ts';
import { saveJobs } from './store.ts';
/** Returns false, and stops nothing, while a task is running in the session. */
export function stopJobs(gw: Gateway, { session, titles }: SessionJobs, actor: string) {
  if (runningRuns(gw).some((run) => run.session === session)) return false;
  audit(gw, 'jobs.stopped', { actor, session }, { count: titles.length });
  saveJobs(gw, session, []);
  orderRunner(gw, { type: 'session.close', session }, { machine: machineOf(gw, sessionById(gw, session).workspace) });
  showSessionState(gw, session);
  return true;
}

/**
 * Stops the jobs if someone who may have started one has lost the right to. An agent does not say which task started a
 * job, so every task counts from the one in which the first job appeared.
 */
export function stopJobsOfLostRights(gw: Gateway, jobs: SessionJobs | undefined) {
  if (!jobs) return;
  const { channel, workspace } = sessionById(gw, jobs.session);
  const tasks = startedTasksOf(gw, jobs.session);
  const firstTask = tasks.find(({ startedAt }) => (startedAt ?? 0) <= jobs.since);
  const laterTasks = tasks.filter(({ startedAt }) => (startedAt ?? 0) > jobs.since);
  const senderMay = ({ sender }: Run, action: Action) =>
    may(findPerson(gw, channel, sender), action, { workspace: mainWorkspaceOf(workspace) });
  // A later task may be a viewer's question, which started nothing.
  if ((firstTask && !senderMay(firstTask, 'change')) || laterTasks.some((task) => !senderMay(task, 'read')))
    stopJobs(gw, jobs, 'config');
}
