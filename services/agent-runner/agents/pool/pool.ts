// One agent for each workspace in use, and the sessions that it holds.
import { isDeepStrictEqual } from 'node:util';
import { messageOf } from '../../../../shared/base/errors.ts';
import { warmAssessor } from '../../assess/index.ts';
import { NotStarted, Problem } from '../../base/problem.ts';
import type { RunnerService } from '../../process/contain.ts';
import { findWorkspace } from '../../workspaces/find.ts';
import type { Agent, OnHistory, Session } from '../agent.ts';
import { doubtAbout } from '../consent.ts';
import { fallBack, findSite, isOneSession, restrictionsAt, type Site } from '../spec.ts';
import { agentTexts } from '../texts.ts';
import { Stalls } from './hung-adapters.ts';

const IDLE_MS = 30 * 60_000;
/** Opening a session can take a core for a second, so the answer leaves first. */
const SPARE_DELAY_MS = 1000;
/** A session can be a process of some hundreds of megabytes. One that is let go is resumed when next used. */
const MAX_HELD_SESSIONS = 4;

interface Wanted {
  workspace: string;
  agent: string;
  bypass?: boolean;
}

interface WantedSession extends Wanted {
  session: string;
  agentSession?: string;
  onHistory?: OnHistory;
}

interface Held {
  /** The agent's id for the session, as the gateway knows it. */
  known: string | undefined;
  session: Promise<Session>;
}

interface Slot {
  site: Site;
  agent: Promise<Agent>;
  /** By Caraka's session id, least recently used first. */
  held: Map<string, Held>;
  /** Whether this agent has opened any session, even one that it has closed since. */
  hasOpenedSession: boolean;
  runs: number;
  timer?: NodeJS.Timeout;
}

/** A session, and the hold that a run has on the agent behind it. */
export interface Lease {
  site: Site;
  agent: Agent;
  session: Session;
  /** The task's sender has agreed that it may act without asking. */
  consented?: boolean;
  /** Notes that the gateway now knows the session by the agent's id. */
  announced(): void;
  /** Keeps the agent from being ended as idle until `until` resolves. */
  hold(until: Promise<unknown>): void;
}

const ignore = () => {};

/** Whether the slot's agent can open another session without a new process. */
const canOpenSession = ({ site, hasOpenedSession }: Slot) => !(hasOpenedSession && isOneSession(site));

async function startAgent(service: RunnerService, site: Site, after: unknown) {
  if (site.route === 'cli') return (await Promise.all([import('../cli/agent.ts'), after]))[0].startAgent(service, site);
  return (await Promise.all([import('../acp/agent.ts'), after]))[0].startAgent(service, site);
}

export class AgentPool {
  private readonly slots = new Map<string, Slot>();
  /** By workspace: its agents that are on their way out. */
  private readonly ending = new Map<string, Promise<unknown>>();
  /** Where the next task will probably go. Its agent stays however long it is idle, and keeps a spare session. */
  private likeliest?: Slot;
  private readonly stalls = new Stalls();
  private closed = false;

  constructor(private readonly service: RunnerService) {}

  /** The site of the agent that is up, if that will do. A route with no process is chosen anew for each turn. */
  siteFor({ workspace: slug, agent, bypass = false }: Wanted) {
    const workspace = findWorkspace(this.service, slug);
    const site = this.slots.get(slug)?.site;
    const fits = site?.route === 'acp' && site.preset.id === agent && site.bypass === bypass;
    // An agent is given its restrictions as it starts, so it starts again when they change.
    if (fits && isDeepStrictEqual(site.restrictions, restrictionsAt(this.service, site.preset, workspace))) return site;
    const found = findSite(this.service, workspace, agent, bypass);
    const why = this.stalls.at(found);
    return (why && fallBack(this.service, found, why)) || found;
  }

  /** The site of the workspace's agent, while it is in use. */
  busyAt(workspace: string) {
    const slot = this.slots.get(workspace);
    return slot?.runs ? slot.site : undefined;
  }

  warm(wanted: Wanted & Partial<WantedSession>) {
    const { session, agentSession } = wanted;
    const site = this.slots.get(wanted.workspace)?.site ?? this.siteFor(wanted);
    if (doubtAbout(site)) return;
    const slot = this.slotFor(wanted, site);
    this.favour(slot);
    if (slot.runs) return;
    if (session && agentSession && site.preset.id === wanted.agent && !slot.held.has(session) && canOpenSession(slot))
      this.sessionIn(slot, { ...wanted, session });
    this.prepare(slot);
    slot.agent.then(({ ready }) => ready).then(() => warmAssessor(site.workspace.path), ignore);
  }

  list(wanted: Wanted, site: Site) {
    const slot = this.slotFor(wanted, site);
    const listed = slot.agent.then((agent) => agent.list());
    this.hold(slot, listed.catch(ignore));
    return listed;
  }

  /** Opens a session anew from what the agent has stored. A run that wants it meanwhile waits for the same opening. */
  reopen(wanted: WantedSession, site: Site) {
    const slot = this.slotForNewSession(wanted, site);
    this.favour(slot);
    void this.release(wanted.session);
    const { session } = this.sessionIn(slot, wanted);
    this.hold(slot, session.catch(ignore));
    return session;
  }

  async lease(wanted: WantedSession, until: Promise<unknown>, site = this.siteFor(wanted)): Promise<Lease> {
    const slot = this.isOpen(wanted) ? this.slotFor(wanted, site) : this.slotForNewSession(wanted, site);
    this.favour(slot);
    this.hold(slot, until);
    const held = this.sessionIn(slot, wanted);
    await (await slot.agent).ready.catch((error) => {
      throw error instanceof Problem ? new NotStarted(error.message) : error;
    });
    const session = await held.session;
    return {
      site: slot.site,
      agent: await slot.agent,
      session,
      announced: () => {
        held.known = session.id;
      },
      hold: (next) => this.hold(slot, next),
    };
  }

  /** Resolves with whether no agent holds it any longer. */
  async release(session: string) {
    const closing = [...this.slots.values()].map(({ held }) => {
      const closed = held.get(session)?.session.then((open) => open.close(), ignore);
      held.delete(session);
      return closed;
    });
    return !(await Promise.all(closing)).includes(false);
  }

  end(workspace: string) {
    const slot = this.slots.get(workspace);
    if (slot) this.retire(slot);
    return this.ending.get(workspace);
  }

  close() {
    this.closed = true;
    return Promise.all([...this.slots.keys(), ...this.ending.keys()].map((slug) => this.end(slug)));
  }

  private slotFor({ workspace: slug }: Wanted, site: Site) {
    const { service } = this;
    if (this.closed) throw new Problem(agentTexts[service.config.language].stopping, 'interrupted');
    const present = this.slots.get(slug);
    if (present?.site === site) return present;

    // The last agent goes first, since both could write to the same session.
    const started = startAgent(service, site, this.end(slug));
    const slot: Slot = { site, agent: started, held: new Map(), hasOpenedSession: false, runs: 0 };
    this.slots.set(slug, slot);
    started.then(({ ready }) => ready).catch((error) => this.stalls.note(site, error));
    started.then(({ gone }) => gone, ignore).then(() => this.retire(slot));
    return slot;
  }

  private slotForNewSession(wanted: Wanted, site: Site) {
    const present = this.slots.get(wanted.workspace);
    if (present && !canOpenSession(present)) this.retire(present);
    return this.slotFor(wanted, site);
  }

  private isOpen({ workspace, session, agentSession }: WantedSession) {
    const held = this.slots.get(workspace)?.held.get(session);
    return held !== undefined && held.known === agentSession;
  }

  private sessionIn(slot: Slot, { session: id, agentSession: known, onHistory }: WantedSession) {
    if (slot.held.get(id)?.known !== known) void this.release(id);
    const held = slot.held.get(id) ?? { known, session: slot.agent.then((agent) => agent.open(known, onHistory)) };
    slot.hasOpenedSession = true;
    slot.held.delete(id);
    slot.held.set(id, held);
    held.session.catch(() => slot.held.get(id) === held && slot.held.delete(id));
    return held;
  }

  private hold(slot: Slot, until: Promise<unknown>) {
    slot.runs++;
    clearTimeout(slot.timer);
    void until.then(() => {
      slot.runs--;
      this.rest(slot);
    });
  }

  private favour(slot: Slot) {
    // A fork has one session, and needs no spare.
    if (slot.site.workspace.fork) return;
    const before = this.likeliest;
    this.likeliest = slot;
    if (before && before !== slot) this.rest(before);
    clearTimeout(slot.timer);
  }

  private rest(slot: Slot) {
    clearTimeout(slot.timer);
    if (slot.runs || !this.isLive(slot)) return;
    // Only now, since the oldest could be the one at work.
    for (const oldest of [...slot.held.keys()].slice(0, -MAX_HELD_SESSIONS)) void this.release(oldest);
    slot.timer =
      slot === this.likeliest
        ? setTimeout(() => this.prepare(slot), SPARE_DELAY_MS)
        : setTimeout(() => this.retire(slot), IDLE_MS);
  }

  private prepare(slot: Slot) {
    if (doubtAbout(slot.site) || isOneSession(slot.site)) return;
    slot.agent
      .then((agent) => agent.prepare())
      .catch((error) => this.service.log.warn('no spare session', { problem: messageOf(error) }));
  }

  private isLive = (slot: Slot) => this.slots.get(slot.site.workspace.slug) === slot;

  private retire(slot: Slot) {
    if (!this.isLive(slot)) return;
    const { slug } = slot.site.workspace;
    clearTimeout(slot.timer);
    this.slots.delete(slug);
    this.ending.set(
      slug,
      slot.agent.then((agent) => agent.end(), ignore),
    );
  }
}
