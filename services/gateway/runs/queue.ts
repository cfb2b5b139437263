// One run at a time in each workspace, and the rest in order.

import { mainOf } from '../../../shared/forks.ts';
import { newId } from '../../../shared/ids.ts';
import { actorOf } from '../../../shared/store/actor.ts';
import { runTexts } from '../../../shared/texts/runs.ts';
import type { FactOf } from '../../../shared/wire/frames.ts';
import { bypassFor } from '../approvals/policy.ts';
import { hasConsent, standingOf, wasCaught } from '../approvals/standing.ts';
import { audit, measure } from '../audit/audit.ts';
import { isHeld } from '../forks/forks.ts';
import type { Gateway } from '../gateway.ts';
import { mayUse } from '../intake/bindings.ts';
import { recall } from '../memory/recall.ts';
import { notify, orderAside, orderRunner } from '../outbox/outbox.ts';
import { runnerTakesRuns } from '../peers/peers.ts';
import { agentOf, infoOf } from '../sessions/agent.ts';
import { findWorkspace } from '../sessions/find.ts';
import { findSession, placeOf, type Session, sessionById, touchSession } from '../sessions/sessions.ts';
import { showState } from '../sessions/threads.ts';
import { MOST_WAITING, openRunsIn, promptOf, type Run, subjectOf, type Task, taskOf } from './runs.ts';

interface NewRun extends Pick<Run, 'sender' | 'origin'> {
  task: Task;
  message?: string;
  sentAt?: number | null;
  /** Goes ahead of the others that wait. */
  urgent?: boolean;
}

export const queueIsFull = (gw: Gateway, workspace: string) =>
  gw.db.count`SELECT count(*) FROM runs WHERE workspace = ${workspace} AND endedAt IS NULL AND state != 'running'` >=
  MOST_WAITING;

export function enqueue(gw: Gateway, session: Session, given: NewRun) {
  const { task, sender, origin, message, sentAt, urgent = false } = given;
  const texts = runTexts[gw.language];
  const id = newId();
  const { attachments } = task;
  gw.db.run`INSERT INTO runs (id, session, workspace, sender, origin, message, sentAt, state, urgent, task, createdAt)
    VALUES (${id}, ${session.id}, ${session.workspace}, ${sender}, ${origin}, ${message}, ${sentAt},
      ${attachments?.length ? 'preparing' : 'queued'}, ${urgent}, ${gw.vault.seal(task)}, ${Date.now()})`;
  const subject = { actor: actorOf(session.channel, sender), session: session.id, run: id };
  audit(gw, 'run.queued', subject, { workspace: session.workspace, origin, ...measure(task.prompt) });
  touchSession(gw, session.id);
  if (attachments?.length) orderAside(gw, placeOf(session), { type: 'fetch', attachments }, { run: id });
  if (startNext(gw, session.workspace) === id) return;

  const open = openRunsIn(gw, session.workspace).filter((run) => !run.held);
  const position = open.filter((run) => run.state !== 'running').findIndex((run) => run.id === id) + 1;
  if (open.length > 1) notify(gw, placeOf(session), texts.queued(position, session.workspace));
  else if (!runnerTakesRuns(gw)) notify(gw, placeOf(session), texts.runnerAway);
  showState(gw, session.id);
}

/** Returns the id of the run that it started or is about to start, if any. */
export function startNext(gw: Gateway, workspace: string) {
  const [run] = openRunsIn(gw, workspace);
  if (run?.state !== 'queued' || run.held || !runnerTakesRuns(gw) || isHeld(gw, workspace)) return undefined;
  const session = sessionById(gw, run.session);
  const agent = agentOf(gw, session);
  const task = taskOf(gw, run);
  const memory = recall(gw, run, session, task, agent);
  if (memory === undefined) return run.id;
  const bypass = bypassFor(standingOf(gw, run));
  gw.db.run`UPDATE runs SET state = 'running', agent = ${agent}, mode = ${session.mode}, startedAt = ${Date.now()}
    WHERE id = ${run.id}`;
  audit(gw, 'run.started', subjectOf(run), { workspace, agent, bypass: bypass?.id });
  orderRunner(
    gw,
    {
      type: 'start',
      run: run.id,
      session: session.id,
      workspace,
      agent,
      agentSession: (session.agentSessionOf === agent && session.agentSession) || undefined,
      prompt: memory + promptOf(task),
      files: task.files,
      model: session.model ?? undefined,
      mode: session.mode ?? undefined,
      bypass: Boolean(bypass),
      consented: hasConsent(gw, run, agent),
      caught: wasCaught(gw, workspace, agent),
    },
    { run: run.id },
  );
  showState(gw, session.id);
  return run.id;
}

export function startWaiting(gw: Gateway) {
  const waiting = gw.db.all<Pick<Run, 'workspace'>>`SELECT DISTINCT workspace FROM runs WHERE endedAt IS NULL`;
  for (const { workspace } of waiting) startNext(gw, workspace);
}

/** Has the agent started, and its latest session opened, ahead of need: in the given workspace, or the likeliest. */
export function warmUp(gw: Gateway, slug?: string) {
  const likeliest = () => gw.db.get<Session>`SELECT workspace FROM sessions ORDER BY usedAt DESC LIMIT 1`?.workspace;
  const workspace = findWorkspace(gw, mainOf(slug ?? likeliest() ?? '')) ?? gw.config.workspaces[0];
  if (!workspace) return;
  const latest = gw.db.get<Session>`SELECT * FROM sessions INDEXED BY sessions_used
    WHERE workspace = ${workspace.slug} AND closedAt IS NULL ORDER BY usedAt DESC LIMIT 1`;
  const agent = latest?.agent ?? workspace.agent;
  if (wasCaught(gw, workspace.slug, agent)) return;
  // One that is at the desk would be stale by the time it is used here.
  const agentSession = (latest?.agentSessionOf === agent && !latest.atDesk && latest.agentSession) || undefined;
  orderRunner(gw, { type: 'warm', workspace: workspace.slug, agent, session: latest?.id, agentSession });
}

/** Work that an agent began by itself belongs to whoever last gave it a task in that session. */
export function adoptRun(gw: Gateway, fact: FactOf<'run.adopted'>) {
  const session = findSession(gw, fact.session);
  const last = gw.db
    .get<Run>`SELECT * FROM runs WHERE session = ${fact.session} AND startedAt ORDER BY startedAt DESC LIMIT 1`;
  if (!session || !last || !mayUse(gw, placeOf(session), session.workspace))
    return orderRunner(gw, { type: 'cancel', run: fact.run });
  const now = Date.now();
  gw.db.run`INSERT INTO runs (id, session, workspace, sender, origin, state, task, agent, mode, createdAt, startedAt)
    VALUES (${fact.run}, ${session.id}, ${session.workspace}, ${last.sender}, 'agent', 'running',
      ${gw.vault.seal({ prompt: '' })}, ${last.agent}, ${infoOf(session).mode?.current}, ${now}, ${now})`;
  audit(gw, 'run.started', { session: session.id, run: fact.run }, { workspace: session.workspace, origin: 'agent' });
  showState(gw, session.id);
}
