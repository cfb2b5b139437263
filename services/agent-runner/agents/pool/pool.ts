// Keeps one agent for each workspace in use, with its open sessions.
import { isDeepStrictEqual } from 'node:util';
import { messageOf } from '../../../../shared/base/errors.ts';
import { warmAssessor } from '../../assess/index.ts';
import { NotStarted, Problem } from '../../base/problem.ts';
import type { RunnerService } from '../../process/contain.ts';
import { findWorkspace } from '../../workspaces/find.ts';
import type { Agent, HistoryListener, Session } from '../agent.ts';
import { consentReasonFor } from '../consent.ts';
import { type AgentSpec, cliFallback, findSpec, isOneSession, loadRestrictions } from '../spec.ts';
import { agentTexts } from '../texts.ts';
import { HungAdapters } from './hung-adapters.ts';

const IDLE_MS = 30 * 60_000;
/** Opening a session can occupy a core for a second, so the spare waits until the answer has been sent. */
const SPARE_DELAY_MS = 1000;
/** Each open session can take hundreds of megabytes. A closed session is resumed when it is next used. */
const MAX_OPEN_SESSIONS = 4;

interface AgentRequest {
  workspace: string;
  agent: string;
  bypass?: boolean;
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
}

interface Slot {
  spec: AgentSpec;
  agent: Promise<Agent>;
  /** The open sessions by Caraka's session id, least recently used first. */
  opened: Map<string, OpenSession>;
  /** Whether this agent has opened any session, even one that it has closed since. */
  hasOpenedSession: boolean;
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
  /** Notes that the gateway now knows the session by the agent's id. */
  markIdReported(): void;
  /** Keeps the agent from being ended as idle until `until` resolves. */
  hold(until: Promise<unknown>): void;
}

const ignore = () => {};

/** Whether the slot's agent can open another session without a new process. */
const canOpenSession = ({ spec, hasOpenedSession }: Slot) => !(hasOpenedSession && isOneSession(spec));

/** Loads the route's code only when it is first needed, while the workspace's previous agent ends. */
async function startAgent(service: RunnerService, spec: AgentSpec, previousEnded: unknown) {
  if (spec.route === 'cli') {
    const [cli] = await Promise.all([import('../cli/agent.ts'), previousEnded]);
    return cli.startAgent(service, spec);
  }
  const [acp] = await Promise.all([import('../acp/agent.ts'), previousEnded]);
  return acp.startAgent(service, spec);
}

export class AgentPool {
  private readonly slots = new Map<string, Slot>();
  /** For each workspace, the promise that its previous agent has ended. */
  private readonly ending = new Map<string, Promise<unknown>>();
  /** The slot that will probably get the next task. Its agent is never ended as idle, and keeps a spare session. */
  private lastUsed?: Slot;
  private readonly hungAdapters = new HungAdapters();
  private closed = false;

  constructor(private readonly service: RunnerService) {}

  /**
   * Reuses the running ACP agent's spec if it fits the request. Otherwise it makes a new spec, so a workspace that fell
   * back to the CLI route tries ACP again.
   */
  specFor({ workspace: slug, agent, bypass = false }: AgentRequest) {
    const workspace = findWorkspace(this.service, slug);
    const spec = this.slots.get(slug)?.spec;
    const isSameAgent = spec?.route === 'acp' && spec.preset.id === agent && spec.bypass === bypass;
    // An agent gets its restrictions at its start, so it must restart when they change.
    if (isSameAgent && isDeepStrictEqual(spec.restrictions, loadRestrictions(this.service, spec.preset, workspace)))
      return spec;
    const found = findSpec(this.service, workspace, agent, bypass);
    const why = this.hungAdapters.reasonToSkip(found);
    if (!why) return found;
    return cliFallback(this.service, found, why) ?? found;
  }

  /** The spec of the workspace's agent, or undefined if that agent is idle or not running. */
  specIfBusy(workspace: string) {
    const slot = this.slots.get(workspace);
    return slot?.holds ? slot.spec : undefined;
  }

  warm(request: AgentRequest & Partial<SessionRequest>) {
    const { session, agentSession } = request;
    const spec = this.slots.get(request.workspace)?.spec ?? this.specFor(request);
    if (consentReasonFor(spec)) return;
    const slot = this.slotFor(request, spec);
    this.markLastUsed(slot);
    if (slot.holds) return;
    const canResume = agentSession && spec.preset.id === request.agent && canOpenSession(slot);
    if (session && canResume && !slot.opened.has(session)) this.getOrOpenSession(slot, { ...request, session });
    this.prepare(slot);
    slot.agent.then(({ ready }) => ready).then(() => warmAssessor(spec.workspace.path), ignore);
  }

  list(request: AgentRequest, spec: AgentSpec) {
    const slot = this.slotFor(request, spec);
    const listed = slot.agent.then((agent) => agent.list());
    this.hold(slot, listed.catch(ignore));
    return listed;
  }

  /** Reloads a session from the agent's own storage. A run that needs the session meanwhile shares this load. */
  reopen(request: SessionRequest, spec: AgentSpec) {
    const slot = this.slotForNewSession(request, spec);
    this.markLastUsed(slot);
    void this.release(request.session);
    const { session } = this.getOrOpenSession(slot, request);
    this.hold(slot, session.catch(ignore));
    return session;
  }

  async lease(request: SessionRequest, until: Promise<unknown>, spec = this.specFor(request)): Promise<Lease> {
    const slot = this.isOpen(request) ? this.slotFor(request, spec) : this.slotForNewSession(request, spec);
    this.markLastUsed(slot);
    this.hold(slot, until);
    const opened = this.getOrOpenSession(slot, request);
    await (await slot.agent).ready.catch((error) => {
      throw error instanceof Problem ? new NotStarted(error.message) : error;
    });
    const session = await opened.session;
    return {
      spec: slot.spec,
      agent: await slot.agent,
      session,
      markIdReported: () => {
        opened.knownId = session.id;
      },
      hold: (next) => this.hold(slot, next),
    };
  }

  /** Closes a session. Resolves with false if its agent could not close it. */
  async release(session: string) {
    const closing = [...this.slots.values()].map(({ opened }) => {
      const closed = opened.get(session)?.session.then((open) => open.close(), ignore);
      opened.delete(session);
      return closed;
    });
    return !(await Promise.all(closing)).includes(false);
  }

  end(workspace: string) {
    const slot = this.slots.get(workspace);
    if (slot) this.endSlot(slot);
    return this.ending.get(workspace);
  }

  close() {
    this.closed = true;
    return Promise.all([...this.slots.keys(), ...this.ending.keys()].map((slug) => this.end(slug)));
  }

  private slotFor({ workspace: slug }: AgentRequest, spec: AgentSpec) {
    const { service } = this;
    if (this.closed) throw new Problem(agentTexts[service.config.language].stopping, 'interrupted');
    const existing = this.slots.get(slug);
    if (existing?.spec === spec) return existing;

    // The previous agent must end first, since both could write to the same session.
    const started = startAgent(service, spec, this.end(slug));
    const slot: Slot = { spec, agent: started, opened: new Map(), hasOpenedSession: false, holds: 0 };
    this.slots.set(slug, slot);
    started.then(({ ready }) => ready).catch((error) => this.hungAdapters.recordFailure(spec, error));
    started.then(({ gone }) => gone, ignore).then(() => this.endSlot(slot));
    return slot;
  }

  private slotForNewSession(request: AgentRequest, spec: AgentSpec) {
    const existing = this.slots.get(request.workspace);
    if (existing && !canOpenSession(existing)) this.endSlot(existing);
    return this.slotFor(request, spec);
  }

  private isOpen({ workspace, session, agentSession }: SessionRequest) {
    const opened = this.slots.get(workspace)?.opened.get(session);
    return opened !== undefined && opened.knownId === agentSession;
  }

  private getOrOpenSession(slot: Slot, { session: id, agentSession: knownId, onHistory }: SessionRequest) {
    if (slot.opened.get(id)?.knownId !== knownId) void this.release(id);
    const opened = slot.opened.get(id) ?? {
      knownId,
      session: slot.agent.then((agent) => agent.open(knownId, onHistory)),
    };
    slot.hasOpenedSession = true;
    slot.opened.delete(id);
    slot.opened.set(id, opened);
    opened.session.catch(() => {
      if (slot.opened.get(id) === opened) slot.opened.delete(id);
    });
    return opened;
  }

  private hold(slot: Slot, until: Promise<unknown>) {
    slot.holds++;
    clearTimeout(slot.timer);
    void until.then(() => {
      slot.holds--;
      this.scheduleIdleWork(slot);
    });
  }

  private markLastUsed(slot: Slot) {
    // A fork has one session, and needs no spare.
    if (slot.spec.workspace.fork) return;
    const before = this.lastUsed;
    this.lastUsed = slot;
    if (before && before !== slot) this.scheduleIdleWork(before);
    clearTimeout(slot.timer);
  }

  private scheduleIdleWork(slot: Slot) {
    clearTimeout(slot.timer);
    if (slot.holds || !this.isLive(slot)) return;
    // Old sessions are closed only while the agent is idle, since the oldest could be the one in use.
    for (const oldest of [...slot.opened.keys()].slice(0, -MAX_OPEN_SESSIONS)) void this.release(oldest);
    slot.timer =
      slot === this.lastUsed
        ? setTimeout(() => this.prepare(slot), SPARE_DELAY_MS)
        : setTimeout(() => this.endSlot(slot), IDLE_MS);
  }

  private prepare(slot: Slot) {
    if (consentReasonFor(slot.spec) || isOneSession(slot.spec)) return;
    slot.agent
      .then((agent) => agent.prepare())
      .catch((error) => this.service.log.warn('no spare session', { problem: messageOf(error) }));
  }

  private isLive = (slot: Slot) => this.slots.get(slot.spec.workspace.slug) === slot;

  private endSlot(slot: Slot) {
    if (!this.isLive(slot)) return;
    const { slug } = slot.spec.workspace;
    clearTimeout(slot.timer);
    this.slots.delete(slug);
    this.ending.set(
      slug,
      slot.agent.then((agent) => agent.end(), ignore),
    );
  }
}
