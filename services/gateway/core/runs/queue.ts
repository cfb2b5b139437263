// Manages each workspace's queue of runs. A workspace runs one task at a time, and the others wait in order. Its /ask
// runs have a separate queue, which works the same way.

import { actorOf } from '../../../../shared/base/actor.ts';
import { newId } from '../../../../shared/base/ids.ts';
import type { OrderOf, RequestOf } from '../../../../shared/wire/messages.ts';
import type { SandboxOptions } from '../../../../shared/wire/sandbox.ts';
import { audit, lengthAndHash } from '../../kernel/audit/audit.ts';
import type { Gateway } from '../../kernel/context.ts';
import { machineOf, machineOfRunner } from '../../kernel/machines/routing.ts';
import { orderRunner } from '../../kernel/outbox/orders.ts';
import { agentOf, agentSessionFor, sessionInfoOf } from '../conversations/agent.ts';
import { notify, orderOutOfSequence } from '../conversations/messages.ts';
import { placeOf, titleFrom } from '../conversations/sessions.ts';
import type { Session } from '../conversations/store.ts';
import { findSession, sessionById, touchSession, updateSession } from '../conversations/store.ts';
import { showSessionState } from '../conversations/threads.ts';
import { hasTripped } from '../workspaces/store.ts';
import { mayUse } from '../workspaces/workspaces.ts';
import { hasSenderKeptRights } from './control.ts';
import { isAsk, isRunning, promptOf, subjectOf } from './lookup.ts';
import { isRunnerAcceptingRuns } from './runner.ts';
import type { Run, Task } from './store.ts';
import {
  countWaitingRuns,
  findRun,
  insertRun,
  lastStartedRunOf,
  openRunsIn,
  saveTask,
  setRunState,
  shownStateOf,
  taskOf,
  workspacesWithOpenRuns,
} from './store.ts';
import { runTexts } from './texts.ts';

/** The extra settings that a feature's `onRunStarting` hook can add to a run. */
interface StartExtras {
  /** Text to put before the prompt. */
  context?: string;
  /** Set if the agent may skip all permission requests. The value is the id of the grant that allows this. */
  bypass?: string;
  /** The sender has agreed that the agent may act without asking. */
  consented?: boolean;
  sandbox?: SandboxOptions;
  /** Work that stays inside the sandbox needs no card. */
  sandboxGranted?: boolean;
}

declare module '../../kernel/context.ts' {
  interface Module {
    /**
     * Decides whether the first run in a queue may start. A module that makes the run wait must call `startNext` later.
     * `wait-briefly` is for a wait of under a second, about which the chat is not told.
     */
    startGate?(gw: Gateway, run: Run): 'go' | 'wait' | 'wait-briefly';
    /** Called when a new run is queued but cannot start yet, and when an agent begins a turn by itself. */
    onRunAdded?(gw: Gateway, run: Run): void;
    /** Lets a module post the notice that a run is queued, with buttons. Returns whether it did. */
    postQueuedNotice?(gw: Gateway, run: Run, notice: string): boolean;
    /** Called just before a run starts, after every `startGate` has returned `go`. */
    onRunStarting?(gw: Gateway, run: Run, agent: string): StartExtras;
  }
}

const MAX_WAITING_RUNS = 100;

export interface NewRun
  extends Pick<Run, 'sender' | 'origin'>,
    Partial<Pick<Run, 'title' | 'message' | 'sentAt' | 'pauseReason'>> {
  task: Task;
  /** Puts the run ahead of the other waiting runs. */
  urgent?: boolean;
}

export const isQueueFull = (gw: Gateway, workspace: string) => countWaitingRuns(gw, workspace) >= MAX_WAITING_RUNS;

function announceRunAdded(gw: Gateway, id: string) {
  const run = findRun(gw, id);
  if (!run) return;
  for (const module of gw.modules) module.onRunAdded?.(gw, run);
  showSessionState(gw, run.session);
}

/** Tells the chat what a new run waits for: its turn in the queue, or the runner. */
function explainQueueing(gw: Gateway, session: Session, id: string, origin: Run['origin']) {
  const texts = runTexts[gw.language];
  const runsNotOnHold = openRunsIn(gw, session.workspace).filter(
    (run) => !run.held && (isAsk(run) === isAsk({ origin }) || run.session === session.id),
  );
  const queuePosition = runsNotOnHold.filter((run) => !isRunning(run)).findIndex((run) => run.id === id) + 1;
  const run = runsNotOnHold.find((openRun) => openRun.id === id);
  const machine = machineOf(gw, session.workspace);
  if (run && runsNotOnHold.length > 1) {
    const notice = texts.queued(queuePosition, session.workspace);
    if (!gw.modules.some((module) => module.postQueuedNotice?.(gw, run, notice))) notify(gw, placeOf(session), notice);
  } else if (!isRunnerAcceptingRuns(gw, machine))
    notify(gw, placeOf(session), machine ? texts.machineAway(machine) : texts.runnerAway);
}

export function enqueue(gw: Gateway, session: Session, { task, ...fields }: NewRun): undefined {
  const { workspace } = session;
  const { attachments = [] } = task;
  const place = placeOf(session);
  const id = newId();
  const machine = machineOf(gw, workspace);
  const state = attachments.length ? 'preparing' : 'queued';
  const title = fields.title ?? titleFrom(gw, task.prompt);
  insertRun(gw, { id, session: session.id, workspace, machine, state, ...fields, title }, task);
  const auditSubject = { actor: actorOf(session.channel, fields.sender), session: session.id, run: id };
  audit(gw, 'run.queued', auditSubject, {
    workspace,
    machine: machine ?? undefined,
    origin: fields.origin,
    ...lengthAndHash(task.prompt),
  });
  touchSession(gw, session.id);
  if (attachments.length) orderOutOfSequence(gw, place, { type: 'fetch', attachments }, { run: id });

  if (startNext(gw, workspace).includes(id)) return;
  // If a feature has paused the run, that feature tells the chat why it waits.
  if (shownStateOf(gw, id) !== 'parked') explainQueueing(gw, session, id, fields.origin);
  announceRunAdded(gw, id);
}

function startRun(gw: Gateway, run: Run) {
  const { workspace, machine } = run;
  const { mode: taskMode, ...task } = taskOf(gw, run);
  if (taskMode) {
    // Move the mode from the task to the session, so that a retry keeps the agent's latest mode.
    updateSession(gw, run.session, { mode: taskMode });
    saveTask(gw, run.id, task);
  }
  const session = sessionById(gw, run.session);
  const agent = agentOf(gw, session);
  const extrasOfModules = gw.modules.map((module) => module.onRunStarting?.(gw, run, agent) ?? {});
  const startExtras: StartExtras = Object.assign({}, ...extrasOfModules);
  // Bypassing permissions is itself an agent mode. Skip it if the task asks for a mode, which it would override.
  const bypass = taskMode ? undefined : startExtras.bypass;

  setRunState(gw, run.id, 'running', { agent, mode: session.mode, startedAt: Date.now(), pauseReason: null });
  audit(gw, 'run.started', subjectOf(run), { workspace, machine: machine ?? undefined, agent, bypass });
  const order: OrderOf<'start'> = {
    type: 'start',
    run: run.id,
    session: session.id,
    workspace,
    agent,
    agentSession: agentSessionFor(session, agent),
    prompt: extrasOfModules.map(({ context = '' }) => context).join('') + promptOf(task),
    files: task.files,
    model: session.model ?? undefined,
    mode: session.mode ?? undefined,
    bypass: Boolean(bypass),
    readOnly: isAsk(run) || undefined,
    consented: startExtras.consented,
    sandbox: startExtras.sandbox,
    sandboxGranted: startExtras.sandboxGranted,
    tripped: hasTripped(gw, workspace, agent),
  };
  orderRunner(gw, order, { machine });
  showSessionState(gw, session.id);
}

/** Starts the run if every gate lets it. Returns whether it has started or is about to. */
function startIfAllowed(gw: Gateway, run: Run) {
  if (!isRunnerAcceptingRuns(gw, run.machine)) return false;
  for (const module of gw.modules) {
    const gateVerdict = module.startGate?.(gw, run) ?? 'go';
    if (gateVerdict !== 'go') return gateVerdict === 'wait-briefly';
  }
  startRun(gw, run);
  return true;
}

/** Starts the workspace's next task and next /ask if they can. Returns the ids of those that start or are about to. */
export function startNext(gw: Gateway, workspace: string) {
  // A run that waits for its agent's usage limit, or to be confirmed, does not hold up the others.
  const openRuns = openRunsIn(gw, workspace).filter(
    ({ pauseReason }) => pauseReason !== 'usage' && pauseReason !== 'offline',
  );
  const busySessions = new Set(openRuns.filter(isRunning).map(({ session }) => session));
  const startingIds: string[] = [];
  for (const run of [openRuns.find(isAsk), openRuns.find((openRun) => !isAsk(openRun))]) {
    if (run?.state !== 'queued' || run.held || busySessions.has(run.session) || !startIfAllowed(gw, run)) continue;
    busySessions.add(run.session);
    startingIds.push(run.id);
  }
  return startingIds;
}

export function startQueues(gw: Gateway) {
  for (const workspace of workspacesWithOpenRuns(gw)) startNext(gw, workspace);
}

/**
 * Records a run for work that an agent began by itself. The run is attributed to whoever last gave a task in that
 * session.
 */
export function adoptRun(gw: Gateway, { run: id, session: sessionId }: RequestOf<'run.adopted'>, peer: string) {
  const machine = machineOfRunner(peer);
  const session = findSession(gw, sessionId);
  const lastRun = lastStartedRunOf(gw, sessionId);
  if (!session || !lastRun || !hasSenderKeptRights(gw, lastRun) || !mayUse(gw, placeOf(session), session.workspace))
    return orderRunner(gw, { type: 'cancel', run: id }, { machine });
  const { workspace } = session;
  const runColumns = {
    session: sessionId,
    workspace,
    machine,
    sender: lastRun.sender,
    agent: lastRun.agent,
    mode: sessionInfoOf(session).mode?.current,
  };
  insertRun(gw, { id, ...runColumns, origin: 'agent', state: 'running', startedAt: Date.now() }, { prompt: '' });
  audit(
    gw,
    'run.started',
    { session: sessionId, run: id },
    { workspace, machine: machine ?? undefined, origin: 'agent' },
  );
  announceRunAdded(gw, id);
}
