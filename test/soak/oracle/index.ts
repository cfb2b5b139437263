// Judges the promises from sources that cannot cover for each other: the chats, the agents' log, the files and the
// audit log.
import { sha256 } from '../../../shared/base/ids.ts';
import type { AgentEvent } from '../../support/fakes/agent.ts';
import { attemptIn, type Complain, groupBy, type Post, type Row, type Story } from '../record.ts';
import { ATTEMPT_RULES, endOf, isAllowWithoutCard } from './attempts.ts';
import { judgeBudget } from './budget.ts';
import { judgeRights } from './rights.ts';
import { judgeReversals } from './undo.ts';

/** Whether a grant's allow was still on its way to a joined machine when the lead ended a grant. It must not arrive. */
function lostItsGrant(rows: Row[], audit: Row[]) {
  const takenBack = rows.find(({ event }) => event === 'request.takenBack');
  const allowed = rows.find((row) => isAllowWithoutCard(row) && row.detail.request === takenBack?.detail.request);
  if (!takenBack || !allowed || !rows.some(({ detail }) => detail.machine)) return false;
  const endsGrants = ({ event }: Row) => event === 'config.applied' || event === 'trust.closed';
  return audit.some((row) => endsGrants(row) && allowed.id < row.id && row.id < takenBack.id);
}

/**
 * Only the death of its own runner or agent may cost a turn, and each costs a workspace at most one. So may the loss of
 * its grant. budget.ts judges the turns that were parked.
 */
function judgeInterruptions({ faults }: Story, audit: Row[], rowsOf: (run: string) => Row[], complain: Complain) {
  const isStart = ({ event }: Row) => event === 'run.started';
  // A run starts again if its first start never reached its machine, but it can be interrupted only once.
  const starts = audit.filter((row) => isStart(row) && row === rowsOf(row.run).findLast(isStart));
  for (const workspace of new Set(starts.map(({ detail }) => detail.workspace))) {
    const kills = faults.filter((fault) => fault.workspaces.includes(workspace)).reverse();
    let since = 0;
    for (const { run, at } of starts.filter(({ detail }) => detail.workspace === workspace)) {
      const end = endOf(rowsOf(run));
      if (end && !['done', 'parked'].includes(end.detail.state) && !lostItsGrant(rowsOf(run), audit)) {
        while ((kills.at(-1)?.at ?? Infinity) < since) kills.pop();
        if ((kills.at(-1)?.at ?? Infinity) <= end.at) kills.pop();
        else complain('interrupted without cause', `run ${run} in ${workspace} (${end.detail.state})`);
      }
      if (end?.detail.state === 'done') since = at;
    }
  }
}

/** `posts` are the story's, without repeats. */
export function judge(story: Story, posts: Post[], events: AgentEvent[], audit: Row[], complain: Complain) {
  const rowsOf = groupBy(audit, ({ run }) => run);
  const queuedFor = groupBy(audit, ({ event, detail }) => event === 'run.queued' && detail.sha256);
  const heardOf = groupBy(events, ({ script }) => script);
  const postsOf = groupBy(posts, ({ text }) => attemptIn(text));
  for (const task of story.tasks) {
    const { prompt, attempts } = task;
    const runs = queuedFor(sha256(prompt));
    if (runs.length > attempts.length) complain('ran twice', `${prompt} became ${runs.length} runs`);
    for (const [index, attempt] of attempts.entries()) {
      const next = attempts[index + 1]?.givenAt ?? Infinity;
      const heard = heardOf(attempt.script).filter(({ at }) => at >= attempt.givenAt && at < next);
      const rows = runs[index] ? rowsOf(runs[index].run) : [];
      for (const rule of ATTEMPT_RULES) rule({ task, attempt, rows, heard, posts: postsOf(attempt.name) }, complain);
    }
  }
  judgeInterruptions(story, audit, rowsOf, complain);
  for (const rule of [judgeRights, judgeBudget, judgeReversals]) rule(story, audit, complain);
  // Nobody writes during their own run, so text that steers one is a message that was taken twice or misdelivered.
  for (const { event, text } of events) if (event === 'steer') complain('steered by mistake', `${text}`);
  for (const { event, detail } of audit)
    if (['error', 'message.failed', 'frame.dropped', 'run.unconfined'].includes(event))
      complain(event, JSON.stringify(detail));
}
