// Keeps one agent for each workspace in use, with its open sessions.
import { isDeepStrictEqual } from 'node:util';
import { messageOf } from '../../../../shared/base/errors.ts';
import type { SandboxOptions } from '../../../../shared/wire/sandbox.ts';
import { warmAssessor } from '../../assess/index.ts';
import { NotStarted, Problem } from '../../base/problem.ts';
import type { RunnerService } from '../../process/contain.ts';
import { Sandboxes } from '../../sandbox/sandboxes.ts';
import { type Checkout, findWorkspace } from '../../workspaces/find.ts';
import type { Agent, HistoryListener, Session } from '../agent.ts';
import {
  type AgentSpec,
  cliFallback,
  consentReasonFor,
  findSpec,
  hasOneSessionPerProcess,
  loadRestrictions,
} from '../spec.ts';
import { agentTexts } from '../texts.ts';
import { HungAdapters } from './hung-adapters.ts';

const IDLE_TIMEOUT_MS = 30 * 60_000;
/**
 * How long after a run the pool opens a spare session for the next task. Opening one can occupy a core for a second,
 * which would delay the run's answer.
 */
const SPARE_SESSION_DELAY_MS = 1000;
/**
 * How many sessions an idle agent keeps open, since each can take hundreds of megabytes. Older sessions are closed, and
 * are resumed when they are next used. A session with background jobs does not count, and is never closed for this.
 */
const MAX_OPEN_SESSIONS = 4;

interface AgentRequest {
  workspace: string;
  agent: string;
  bypass?: boolean;
  sandbox?: SandboxOptions;
  grantedCode?: string;
}

interface SessionRequest extends AgentRequest {
  session: string;
  agentSession?: string;
  onHistory?: HistoryListener;
}

interface OpenSession {
  /** The agent's id for the session, as the gateway knows it. */
  knownId: string | undefined;
  session: Promise<Session>;
  /**
   * Set while the session has background jobs. Called if those jobs are killed because the session or its agent ends.
   */
  onJobsLost?: () => void;
}

/** The pool's entry for one workspace: its running agent and that agent's open sessions. */
interface AgentSlot {
  spec: AgentSpec;
  agent: Promise<Agent>;
  /** The open sessions by Caraka's session id, least recently used first. */
  opened: Map<string, OpenSession>;
  /** Whether this agent has opened any session, even one that it has closed since. */
  hasOpenedSession: boolean;
  /** How many runs and other operations are using the agent. The agent is idle when this is zero. */
  holds: number;
  timer?: NodeJS.Timeout;
}

/** A run's use of a session. The pool does not end the session's agent as idle while the run lasts. */
export interface Lease {
  spec: AgentSpec;
  agent: Agent;
  session: Session;
  /** Whether the task's sender has agreed that the agent may act without asking. */
  consented?: boolean;
  /** Records that the agent's own id for this session has been reported to the gateway. */
  markIdReported(): void;
  /** Keeps the agent from being ended as idle until `until` resolves. */
  hold(until: Promise<unknown>): void;
  /**
   * Keeps the session open, and its agent alive, for its background jobs. `onLost` is called if the pool ends them
   * anyway. Call this with no argument once the session has no jobs left.
   */
  keepForJobs(onLost?: () => void): void;
}

const doNothing = () => {};

/** Whether the slot's agent can open another session without a new process. */
const canOpenSession = ({ spec, hasOpenedSession }: AgentSlot) => !(hasOpenedSession && hasOneSessionPerProcess(spec));

const hasJobs = ({ opened }: AgentSlot) => [...opened.values()].some(({ onJobsLost }) => onJobsLost);

const isBusy = (slot: AgentSlot) => slot.holds > 0 || hasJobs(slot);

/** Starts an agent once the workspace's previous one has ended. The route's code is loaded during that wait. */
async function startAgent(service: RunnerService, spec: AgentSpec, previousAgentEnded: unknown) {
  if (spec.route === 'cli') {
    const [cli] = await Promise.all([import('../cli/agent.ts'), previousAgentEnded]);
    return cli.startAgent(service, spec);
  }
  const sandboxOpened = Promise.resolve(previousAgentEnded).then(() => spec.sandbox?.open());
  const [acp] = await Promise.all([import('../acp/agent.ts'), sandboxOpened]);
  return acp.startAgent(service, spec);
}

export class AgentPool {
  private readonly slots = new Map<string, AgentSlot>();
  /** For each workspace, the promise that its previous agent has ended. */
  private readonly agentEndByWorkspace = new Map<string, Promise<unknown>>();
  /** The slot that will probably get the next task. Its agent is never ended as idle, and keeps a spare session. */
  private lastUsedSlot?: AgentSlot;
  private readonly hungAdapters = new HungAdapters();
  private isClosed = false;

  readonly sandboxes: Sandboxes;

  constructor(private readonly service: RunnerService) {
    this.sandboxes = new Sandboxes(service);
  }

  /**
   * Returns the spec (preset, route and command) for the requested agent. If that agent is already running over ACP,
   * its spec is reused. A CLI spec is never reused, so that ACP is tried again after a fallback.
   */
  specFor({ workspace: slug, agent, bypass = false, sandbox: wish, grantedCode }: AgentRequest): AgentSpec {
    const workspace = findWorkspace(this.service, slug);
    const spec = this.slots.get(slug)?.spec;
    const isSameAgent = spec?.route === 'acp' && spec.preset.id === agent && spec.bypass === bypass;
    if (isSameAgent && spec.grantedCode === grantedCode && this.isUpToDate(spec, workspace, wish)) return spec;
    const newSpec = findSpec(this.service, workspace, agent, bypass);
    const skipReason = this.hungAdapters.reasonToSkip(newSpec);
    const fallbackSpec = skipReason && cliFallback(this.service, newSpec, skipReason);
    return fallbackSpec || { ...newSpec, grantedCode, sandbox: this.sandboxes.create(newSpec, wish) };
  }

  private hasRequestedSandbox(spec: AgentSpec, wish?: SandboxOptions) {
    return isDeepStrictEqual(spec.sandbox?.wish, this.sandboxes.wishIfPossible(spec, wish));
  }

  /** An agent receives its deny and ask rules and its sandbox only when it starts, so a change needs a restart. */
  private isUpToDate(spec: AgentSpec, workspace: Checkout, wish?: SandboxOptions) {
    return (
      (['path', 'driver', 'projectSettings'] as const).every((key) => spec.workspace[key] === workspace[key]) &&
      this.hasRequestedSandbox(spec, wish) &&
      !spec.sandbox?.isOutdated() &&
      isDeepStrictEqual(spec.restrictions, loadRestrictions(this.service, spec.preset, workspace))
    );
  }

  /** The spec of the workspace's agent, if that agent is in use or has background jobs. */
  specIfBusy(workspace: string) {
    const slot = this.slots.get(workspace);
    return slot && isBusy(slot) ? slot.spec : undefined;
  }

  /** Whether a lease with this spec would restart the workspace's agent, and so end background jobs. */
  wouldEndJobs(request: SessionRequest, spec: AgentSpec) {
    const slot = this.slots.get(request.workspace);
    if (!slot || !hasJobs(slot)) return false;
    return slot.spec !== spec || !(this.isSessionOpen(request) || canOpenSession(slot));
  }

  warm(request: AgentRequest & Partial<SessionRequest>) {
    const { session, agentSession } = request;
    const spec = this.specToWarm(request);
    if (consentReasonFor(spec)) return;
    const slot = this.slotFor(request, spec);
    this.markLastUsed(slot);
    if (slot.holds) return;
    const canResume = agentSession && spec.preset.id === request.agent && canOpenSession(slot);
    if (session && canResume && !slot.opened.has(session)) this.getOrOpenSession(slot, { ...request, session });
    this.prepareSpareSession(slot);
    slot.agent.then(({ ready }) => ready).then(() => warmAssessor(spec.workspace.path), doNothing);
  }

  /**
   * The spec of the agent to start ahead of a run. A running agent keeps its spec, unless it is idle and its `sandbox`
   * or `grantedCode` differs from the request's.
   */
  private specToWarm(request: AgentRequest) {
    const slot = this.slots.get(request.workspace);
    if (!slot) return this.specFor(request);
    const { spec } = slot;
    const matchesRequest = spec.grantedCode === request.grantedCode && this.hasRequestedSandbox(spec, request.sandbox);
    return isBusy(slot) || matchesRequest ? spec : this.specFor(request);
  }

  list(request: AgentRequest, spec: AgentSpec) {
    const slot = this.slotFor(request, spec);
    const sessionList = slot.agent.then((agent) => agent.list());
    this.hold(slot, sessionList.catch(doNothing));
    return sessionList;
  }

  /** Reloads a session from the agent's own storage. A run that needs the session meanwhile shares this load. */
  reopen(request: SessionRequest, spec: AgentSpec) {
    const slot = this.slotForNewSession(request, spec);
    this.markLastUsed(slot);
    void this.release(request.session);
    const { session } = this.getOrOpenSession(slot, request);
    this.hold(slot, session.catch(doNothing));
    return session;
  }

  async lease(request: SessionRequest, until: Promise<unknown>, spec = this.specFor(request)): Promise<Lease> {
    const slot = this.isSessionOpen(request) ? this.slotFor(request, spec) : this.slotForNewSession(request, spec);
    this.markLastUsed(slot);
    this.hold(slot, until);
    const openSession = this.getOrOpenSession(slot, request);
    await (await slot.agent).ready.catch((error) => {
      throw error instanceof Problem ? new NotStarted(error.message) : error;
    });
    const session = await openSession.session;
    return {
      spec: slot.spec,
      agent: await slot.agent,
      session,
      markIdReported: () => {
        openSession.knownId = session.id;
      },
      hold: (workDone) => this.hold(slot, workDone),
      keepForJobs: (onLost) => {
        openSession.onJobsLost = onLost;
        this.scheduleIdleWork(slot);
      },
    };
  }

  /** Closes a session. Resolves with false if its agent could not close it. */
  async release(session: string) {
    const closeResults = [...this.slots.values()].map(({ opened }) => {
      const closeResult = opened.get(session)?.session.then((agentSession) => agentSession.close(), doNothing);
      opened.get(session)?.onJobsLost?.();
      opened.delete(session);
      return closeResult;
    });
    return !(await Promise.all(closeResults)).includes(false);
  }

  end(workspace: string) {
    const slot = this.slots.get(workspace);
    if (slot) this.endSlot(slot);
    return this.agentEndByWorkspace.get(workspace);
  }

  endAll() {
    return Promise.all([...this.slots.keys(), ...this.agentEndByWorkspace.keys()].map((slug) => this.end(slug)));
  }

  close() {
    this.isClosed = true;
    return this.endAll();
  }

  private slotFor({ workspace: slug }: AgentRequest, spec: AgentSpec) {
    const { service } = this;
    if (this.isClosed) throw new Problem(agentTexts[service.config.language].stopping, 'interrupted');
    const existingSlot = this.slots.get(slug);
    if (existingSlot?.spec === spec) return existingSlot;

    // The previous agent must end first, since both could write to the same session.
    const agentPromise = startAgent(service, spec, this.end(slug));
    const slot: AgentSlot = { spec, agent: agentPromise, opened: new Map(), hasOpenedSession: false, holds: 0 };
    this.slots.set(slug, slot);
    agentPromise.then(({ ready }) => ready).catch((error) => this.hungAdapters.recordFailure(spec, error));
    agentPromise.then(({ gone }) => gone, doNothing).then(() => this.endSlot(slot));
    return slot;
  }

  private slotForNewSession(request: AgentRequest, spec: AgentSpec) {
    const existingSlot = this.slots.get(request.workspace);
    if (existingSlot && !canOpenSession(existingSlot)) this.endSlot(existingSlot);
    return this.slotFor(request, spec);
  }

  private isSessionOpen({ workspace, session, agentSession }: SessionRequest) {
    const openSession = this.slots.get(workspace)?.opened.get(session);
    return openSession !== undefined && openSession.knownId === agentSession;
  }

  private getOrOpenSession(slot: AgentSlot, { session: id, agentSession: knownId, onHistory }: SessionRequest) {
    if (slot.opened.get(id)?.knownId !== knownId) void this.release(id);
    const openSession = slot.opened.get(id) ?? {
      knownId,
      session: slot.agent.then((agent) => agent.open(knownId, onHistory)),
    };
    slot.hasOpenedSession = true;
    slot.opened.delete(id);
    slot.opened.set(id, openSession);
    openSession.session.catch(() => {
      if (slot.opened.get(id) === openSession) slot.opened.delete(id);
    });
    return openSession;
  }

  private hold(slot: AgentSlot, workDone: Promise<unknown>) {
    slot.holds++;
    clearTimeout(slot.timer);
    void workDone.then(() => {
      slot.holds--;
      this.scheduleIdleWork(slot);
    });
  }

  private markLastUsed(slot: AgentSlot) {
    // Never mark a fork's slot as last used. That slot gets a spare session, which a fork would never use.
    if (slot.spec.workspace.fork) return;
    const previousSlot = this.lastUsedSlot;
    this.lastUsedSlot = slot;
    if (previousSlot && previousSlot !== slot) this.scheduleIdleWork(previousSlot);
    clearTimeout(slot.timer);
  }

  private scheduleIdleWork(slot: AgentSlot) {
    clearTimeout(slot.timer);
    if (slot.holds || !this.isCurrentSlot(slot)) return;
    void slot.spec.sandbox?.tidy(() => !slot.holds && this.isCurrentSlot(slot));
    // Close the least recently used sessions that exceed the limit. This is safe now, because the agent is idle.
    const idleSessionIds = [...slot.opened].flatMap(([id, { onJobsLost }]) => (onJobsLost ? [] : id));
    for (const oldSessionId of idleSessionIds.slice(0, -MAX_OPEN_SESSIONS)) void this.release(oldSessionId);
    if (slot === this.lastUsedSlot)
      slot.timer = setTimeout(() => this.prepareSpareSession(slot), SPARE_SESSION_DELAY_MS);
    else if (!hasJobs(slot)) slot.timer = setTimeout(() => this.endSlot(slot), IDLE_TIMEOUT_MS);
  }

  private prepareSpareSession(slot: AgentSlot) {
    if (consentReasonFor(slot.spec) || hasOneSessionPerProcess(slot.spec)) return;
    slot.agent
      .then((agent) => agent.prepare())
      .catch((error) => this.service.log.warn('no spare session', { problem: messageOf(error) }));
  }

  private isCurrentSlot = (slot: AgentSlot) => this.slots.get(slot.spec.workspace.slug) === slot;

  private endSlot(slot: AgentSlot) {
    if (!this.isCurrentSlot(slot)) return;
    const { slug } = slot.spec.workspace;
    clearTimeout(slot.timer);
    this.slots.delete(slug);
    for (const { onJobsLost } of slot.opened.values()) onJobsLost?.();
    this.agentEndByWorkspace.set(
      slug,
      slot.agent.then((agent) => agent.end(), doNothing).then(() => slot.spec.sandbox?.close()),
    );
  }
}
