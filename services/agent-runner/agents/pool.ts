// One agent for each workspace in use, and the sessions that it holds.
import { messageOf } from '../../../shared/errors.ts';
import type { Service } from '../../../shared/service.ts';
import { runnerTexts } from '../../../shared/texts/runner.ts';
import type { Agent, Session } from './agent.ts';
import { Problem } from './problem.ts';
import { findSite, findWorkspace, type Site } from './site.ts';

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
  runs: number;
  timer?: NodeJS.Timeout;
}

/** A session, and the hold that a run has on the agent behind it. */
export interface Lease {
  site: Site;
  agent: Agent;
  session: Session;
  /** Notes that the gateway now knows the session by the agent's id. */
  announced(): void;
  /** Keeps the agent from being ended as idle until `until` resolves. */
  hold(until: Promise<unknown>): void;
}

const ignore = () => {};

export class AgentPool {
  private readonly slots = new Map<string, Slot>();
  /** By workspace: its agents that are on their way out. */
  private readonly ending = new Map<string, Promise<unknown>>();
  /** Where the next task will probably go. Its agent stays however long it is idle, and keeps a spare session. */
  private likeliest?: Slot;
  private closed = false;

  constructor(private readonly service: Service) {}

  warm(wanted: Wanted) {
    const slot = this.slots.get(wanted.workspace) ?? this.slotFor(wanted);
    this.favour(slot);
    if (!slot.runs) this.prepare(slot);
  }

  async lease(wanted: Wanted & { session: string; agentSession?: string }, until: Promise<unknown>): Promise<Lease> {
    const slot = this.slotFor(wanted);
    this.favour(slot);
    this.hold(slot, until);
    const held = this.sessionIn(slot, wanted.session, wanted.agentSession);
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

  release(session: string) {
    for (const { held } of this.slots.values()) {
      held.get(session)?.session.then((open) => open.close(), ignore);
      held.delete(session);
    }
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

  private slotFor({ workspace: slug, agent, bypass = false }: Wanted) {
    const { service } = this;
    if (this.closed) throw new Problem(runnerTexts[service.config.language].stopping, 'interrupted');
    const workspace = findWorkspace(service, slug);
    const present = this.slots.get(slug);
    if (present?.site.preset.id === agent && present.site.bypass === bypass) return present;

    const site = findSite(service, workspace, agent, bypass);
    // The last agent goes first, since both could write to the same session.
    const started = Promise.all([import('../acp/agent.ts'), this.end(slug)]).then(([acp]) =>
      acp.startAgent(service, site),
    );
    const slot: Slot = { site, agent: started, held: new Map(), runs: 0 };
    this.slots.set(slug, slot);
    started.then(({ gone }) => gone, ignore).then(() => this.retire(slot));
    return slot;
  }

  private sessionIn(slot: Slot, id: string, known: string | undefined) {
    if (slot.held.get(id)?.known !== known) this.release(id);
    const held = slot.held.get(id) ?? { known, session: slot.agent.then((agent) => agent.open(known)) };
    slot.held.delete(id);
    slot.held.set(id, held);
    held.session.catch(() => slot.held.get(id) === held && slot.held.delete(id));
    for (const oldest of [...slot.held.keys()].slice(0, -MAX_HELD_SESSIONS)) this.release(oldest);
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
    slot.timer =
      slot === this.likeliest
        ? setTimeout(() => this.prepare(slot), SPARE_DELAY_MS)
        : setTimeout(() => this.retire(slot), IDLE_MS);
  }

  private prepare(slot: Slot) {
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
