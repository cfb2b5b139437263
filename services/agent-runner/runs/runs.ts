// Keeps the open runs, and takes each new one from its order to its prompt.
import { newId } from '../../../shared/base/ids.ts';
import type { Service } from '../../../shared/runtime/service.ts';
import type { Link } from '../../../shared/wire/link.ts';
import type { RunnerOrder } from '../../../shared/wire/runner.ts';
import type { Of } from '../../../shared/wire/values.ts';
import type { Session } from '../agents/agent.ts';
import type { AgentPool, Lease } from '../agents/pool/pool.ts';
import { agentTexts } from '../agents/texts.ts';
import { keepAwake } from '../process/awake.ts';
import type { Secrets } from '../secrets/secrets.ts';
import type { SecretWatch } from '../secrets/watch.ts';
import { Admission } from './admission.ts';
import { attach } from './attachments.ts';
import { Run, type RunKey } from './run.ts';
import { SessionState } from './session-state.ts';

type Start = Of<RunnerOrder, 'start'>;

export class Runs {
  private readonly open = new Map<string, Run>();
  private readonly sessionStates = new WeakMap<Session, SessionState>();
  private allowSleep?: () => void;
  private stopping = false;
  private readonly admission: Admission;

  constructor(
    private readonly service: Service,
    private readonly link: Link<'runner'>,
    pool: AgentPool,
    private readonly secrets: Secrets,
  ) {
    this.admission = new Admission(service, link, pool);
  }

  get = (id: string) => this.open.get(id);

  /** The open requests of whichever run has the request with this id. */
  requestsHolding = (request: string) => [...this.open.values()].find((run) => run.requests.has(request))?.requests;

  start(order: Start) {
    if (this.open.has(order.run)) return;
    // The agent may have begun work of its own just as this order left the gateway.
    const earlier = this.runsIn(order.workspace).map((run) => run.ended);
    const run = this.add(order);
    this.execute(run, order, earlier).catch((error) => run.fail(error));
  }

  /** Ends the workspace's runs at once. Call this before its agent is ended. */
  cancelIn(workspace: string) {
    for (const run of this.runsIn(workspace)) run.end('cancelled');
  }

  /** Resolves once the gateway has heard of every run's end. */
  interruptAll() {
    this.stopping = true;
    const runs = [...this.open.values()];
    for (const run of runs) run.end('interrupted', agentTexts[this.service.config.language].stopping);
    return Promise.all(runs.map((run) => run.reported));
  }

  runsIn = (workspace: string) => [...this.open.values()].filter((run) => run.key.workspace === workspace);

  private add(key: RunKey) {
    const run = new Run(this.service, this.link, key, () => {
      this.open.delete(key.run);
      if (!this.open.size) this.allowSleep?.();
    });
    if (!this.open.size) this.allowSleep = keepAwake();
    this.open.set(key.run, run);
    return run;
  }

  private async execute(run: Run, order: Start, earlier: Promise<void>[]) {
    await Promise.all(earlier);
    if (run.hasEnded) return;
    const lease = await this.admission.admit(run, order);
    if (!lease) return;
    const { session } = lease;
    await session.configure(order);
    const { images, note } = await attach(this.service, order, order.files ?? [], session.takesImages);
    if (run.hasEnded) return;

    const secrets = this.secrets.watch(lease.spec.workspace);
    secrets.beforeTurn({ resumed: order.agentSession !== undefined });
    this.listen(run, lease, secrets);
    const turn = session.prompt([order.prompt, note].filter(Boolean), images);
    if (session.id && session.id !== order.agentSession)
      session.listener?.onSessionId(session.id, order.agentSession !== undefined);
    const { cancelled, problem } = await turn;
    if (problem) run.end('failed', problem);
    else run.end(cancelled ? 'cancelled' : 'done');
  }

  /**
   * Routes the session's output to the run. If the agent goes on working after the run ends, that work becomes a new
   * run.
   */
  private listen(first: Run, lease: Lease, secrets: SecretWatch) {
    const { session, workspace } = first.key;
    const state = this.sessionStates.get(lease.session) ?? new SessionState();
    this.sessionStates.set(lease.session, state);
    let run = first;
    let turn = run.begin(lease, secrets, state);
    lease.session.listener = {
      current: () => (run.hasEnded ? undefined : turn),
      onSessionId: (agentSession, lost) => {
        lease.markIdReported();
        void this.link.say({ type: 'session.opened', session, agentSession, lost });
      },
      currentOrNew: () => {
        if (!run.hasEnded) return turn;
        if (this.stopping) return undefined;
        run = this.add({ run: newId(), session, workspace });
        void this.link.say({ type: 'run.adopted', run: run.key.run, session });
        lease.hold(run.ended);
        secrets.afterAnyAccess();
        turn = run.begin(lease, secrets, state, { adopted: true });
        return turn;
      },
    };
  }
}
