// The open runs, and how each comes to have a session.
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
  private letSleep?: () => void;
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

  /** The requests of the run that waits for this one. */
  waitingOn = (request: string) => [...this.open.values()].find((run) => run.requests.has(request))?.requests;

  start(order: Start) {
    if (this.open.has(order.run)) return;
    // The agent may have begun work of its own just as this order left the gateway.
    const earlier = this.runsIn(order.workspace).map((run) => run.ended);
    const run = this.add(order);
    this.drive(run, order, earlier).catch((error) => run.fail(error));
  }

  /** For when the workspace's agent is about to be ended. */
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
      if (!this.open.size) this.letSleep?.();
    });
    if (!this.open.size) this.letSleep = keepAwake();
    this.open.set(key.run, run);
    return run;
  }

  private async drive(run: Run, order: Start, earlier: Promise<void>[]) {
    await Promise.all(earlier);
    if (run.isOver) return;
    const lease = await this.admission.admit(run, order);
    if (!lease) return;
    const { session } = lease;
    await session.configure(order);
    const { images, note } = await attach(this.service, order, order.files ?? [], session.takesImages);
    if (run.isOver) return;

    const secrets = this.secrets.watch(lease.site.workspace);
    secrets.beforeTurn({ resumed: order.agentSession !== undefined });
    this.listen(run, lease, secrets);
    const turn = session.prompt([order.prompt, note].filter(Boolean), images);
    if (session.id && session.id !== order.agentSession)
      session.listener?.named(session.id, order.agentSession !== undefined);
    const { cancelled, problem } = await turn;
    run.end(problem ? 'failed' : cancelled ? 'cancelled' : 'done', problem);
  }

  /** Gives the run what the session says, and after it ends makes a run of any work that the agent goes on with. */
  private listen(first: Run, lease: Lease, secrets: SecretWatch) {
    const { session, workspace } = first.key;
    const state = this.sessionStates.get(lease.session) ?? new SessionState();
    this.sessionStates.set(lease.session, state);
    let run = first;
    let turn = run.begin(lease, secrets, state);
    lease.session.listener = {
      current: () => (run.isOver ? undefined : turn),
      named: (agentSession, lost) => {
        lease.announced();
        void this.link.say({ type: 'session.opened', session, agentSession, lost });
      },
      adopt: () => {
        if (!run.isOver) return turn;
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
